// Bring the pictures to life: controls pick among frames drawn at build time, and pads are hosted.

const livePictures = (() => {
  const AHEAD = 12; // frames fetched each way along each control, before they are asked for

  const length = (control) => control.options?.length ?? Number(control.max) + 1;
  const position = (control) => control.selectedIndex ?? control.valueAsNumber;

  function startSliders(form) {
    const controls = [...form.elements], saved = form.parentElement.querySelector("img");
    const alert = form.querySelector("[role=alert]"), fetched = new Map();
    const frame = saved.cloneNode();
    frame.className = "frame";
    frame.onload = frame.onerror = (event) => (alert.hidden = event.type === "load");
    const address = (positions) => `${form.dataset.frames}/${positions.join("-")}.webp`;

    function fetchNeighbours() {
      const here = controls.map(position);
      controls.forEach((control, k) => {
        const last = Math.min(here[k] + AHEAD, length(control) - 1);
        for (let next = Math.max(here[k] - AHEAD, 0); next <= last; next++) {
          const src = address(here.map((at, j) => (j === k ? next : at)));
          if (!fetched.has(src)) fetched.set(src, Object.assign(new Image(), { src }));
        }
      });
    }

    function showReadings() {
      for (const slider of form.querySelectorAll("[data-shown]")) {
        const reading = JSON.parse(slider.dataset.shown)[position(slider)];
        slider.setAttribute("aria-valuetext", reading);
        slider.nextElementSibling.textContent = reading;
      }
    }

    form.addEventListener("input", () => {
      frame.src = address(controls.map(position));
      if (!frame.isConnected) saved.before(frame);
      showReadings();
      frame.decode().then(fetchNeighbours, () => {}); // a frame that was overtaken fetches none
    });
    form.addEventListener("submit", (event) => event.preventDefault());
    showReadings();
    form.hidden = false;
    new IntersectionObserver((sightings) => {
      if (sightings.some((sighting) => sighting.isIntersecting)) fetchNeighbours();
    }).observe(form);
  }

  // A page opened from a folder may neither fetch a file nor import one, but it may run a script.
  async function startPad(host) {
    const script = Object.assign(document.createElement("script"), { src: host.dataset.script });
    await new Promise((resolve, reject) => {
      Object.assign(document.head.appendChild(script), { onload: resolve, onerror: reject });
    });
    const { mount } = await import(`data:text/javascript,${encodeURIComponent(script.pad.module)}`);
    host.hidden = false;
    mount(host, { ...script.pad.settings, words: JSON.parse(host.dataset.words) });
  }

  return new Promise((resolve) => addEventListener("DOMContentLoaded", resolve)).then(() => {
    document.querySelectorAll(".picture .sliders").forEach(startSliders);
    const pads = [...document.querySelectorAll(".pad-host")];
    return Promise.all(pads.map((host) => startPad(host).catch(reportError)));
  });
})();
