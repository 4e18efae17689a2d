// Replace the source in a Pyodide folder's archives with bytecode, which only that Python can make.
// Otherwise every student's browser compiles IPython and NumPy each time that a workbook opens.
import { pathToFileURL } from "node:url";

const folder = process.argv[2];
const { loadPyodide } = await import(pathToFileURL(`${folder}/pyodide.mjs`));
const pyodide = await loadPyodide();
pyodide.mountNodeFS("/runtime", folder);
pyodide.runPython(`
import importlib.util, io, marshal, pathlib, zipfile

HEADER = importlib.util.MAGIC_NUMBER + bytes(12)  # no flags, and no source to compare with

for path in pathlib.Path("/runtime").glob("*.zip"):
    source = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as target:
        for name in source.namelist():
            if "/tests/" in name or name.endswith((".pyi", ".h", ".a")):
                continue
            content = source.read(name)
            if name.endswith(".py"):
                name, content = name + "c", HEADER + marshal.dumps(compile(content, name, "exec"))
            target.writestr(name, content)
`);
