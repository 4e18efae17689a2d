// JupyterLite would look for a lesson among its own files, so lite.py writes such a link as
// "#book/ADDRESS". Open that address, from the site's top, in a new tab.
addEventListener(
  "click",
  (event) => {
    const link = event.target.closest('a[href^="#book/"]');
    if (!link) return;
    event.preventDefault();
    event.stopPropagation();
    open(link.getAttribute("href").replace("#book", "../.."));
  },
  { capture: true },
);
