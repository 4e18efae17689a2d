"""Run in a lesson's kernel after its last cell: take every control to both ends of its range."""


def move_controls(count):
    """Print the text of the first `count` figures with controls, back at their starting values.

    Everything is local to this function, so that it rebinds none of the lesson's names.
    """
    import itertools
    import warnings

    import ipywidgets

    from lessons_lib import plots, sliders

    def ends(control):
        if isinstance(control, ipywidgets.FloatSlider):
            return control.min, control.max
        return control.options[0], control.options[-1]

    def picture_at(explorer, values):
        for control, value in zip(explorer.controls.values(), values):
            control.value = value
        assert explorer.view.value.startswith("<img"), explorer.view.value
        return explorer.view.value

    def move(explorer):
        controls, start = explorer.controls.values(), explorer.values().values()
        corners = itertools.product(*map(ends, controls))
        pictures = {corner: picture_at(explorer, corner) for corner in corners}
        for k, control in enumerate(controls):
            assert any(
                picture != pictures[(*corner[:k], ends(control)[0], *corner[k + 1 :])]
                for corner, picture in pictures.items()
            ), f"{control.description} changes nothing"
        picture_at(explorer, start)
        print(plots.picture(explorer.canvas, explorer.alt)["text/plain"])

    explorers = [widget for widget in sliders.shown if isinstance(widget, sliders.Explorer)]
    with warnings.catch_warnings(action="error"):
        for explorer in explorers[:count]:
            move(explorer)
