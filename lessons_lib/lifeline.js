// Wear the class "connected" while the kernel that made this widget is the notebook's own and can
// be reached. ipywidgets notices a restart, but not a kernel or a server that has been stopped.
export default {
  render({ model, el }) {
    const manager = model.widget_manager;
    const first = manager.kernel; // undefined outside Jupyter's own pages
    function look() {
      const lost = first && (manager.kernel !== first || first.connectionStatus !== "connected");
      el.classList.toggle("connected", !lost);
    }
    look();
    const timer = setInterval(look, 500);
    return () => clearInterval(timer);
  },
};
