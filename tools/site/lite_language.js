// A workbook in an edition's folder gets the package with that edition's words for the checker.
// JupyterLite writes its settings into the page just before it starts, and they are added to then.
{
  const settings = document.getElementById("jupyter-config-data");
  const edition = new URLSearchParams(location.search).get("path")?.split("/")[0];
  new MutationObserver((_, observer) => {
    observer.disconnect();
    const config = JSON.parse(settings.textContent);
    const kernel = config.litePluginSettings["@jupyterlite/pyodide-kernel-extension:kernel"];
    if (config.translations.includes(edition)) kernel.loadPyodideOptions.packages.push(edition);
    settings.textContent = JSON.stringify(config);
  }).observe(settings, { childList: true });
}
