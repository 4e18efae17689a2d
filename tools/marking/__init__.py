"""Mark a class's workbooks with nbgrader. This runs the students' code: see docs/marking.md."""
