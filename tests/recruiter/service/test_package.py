import json
import site
import subprocess
import sys
import venv

from tests.support.files import folder_of_resumes
from tests.support.installation import MANAGE, Installation


def test_the_wheel_gives_a_command_that_serves_and_extracts_outside_the_checkout(tmp_path):
    def pip(*arguments):
        subprocess.run(
            [sys.executable, "-m", "pip", "--quiet", *arguments, "--no-deps", "--no-index"], check=True
        )

    pip("wheel", "--no-build-isolation", "--wheel-dir", tmp_path, MANAGE.parent)
    venv.create(tmp_path / "env")
    pip("--python", tmp_path / "env/bin/python", "install", *tmp_path.glob("*.whl"))
    # The dependencies are borrowed, which saves minutes. The checkout is not among them.
    (packages,) = tmp_path.glob("env/lib/*/site-packages")
    (packages / "borrowed.pth").write_text("\n".join(site.getsitepackages()))

    (resume,) = folder_of_resumes(tmp_path / "inbox", ["Maren Okafor"]).iterdir()
    variables = {"PYTHONPATH": "", "VERBATIM_DATA_DIR": "", "XDG_DATA_HOME": str(tmp_path / "home")}
    with Installation(tmp_path, [tmp_path / "env/bin/verbatim"], **variables) as installed:
        facts = json.loads(installed.manage("extract", "--json", resume).stdout)["facts"]
        assert "Harlow Freight Ltd" in [fact["value"] for fact in facts]

        installed.start()
        assert "1 read" in installed.manage("import_resumes", "--opening", "Depot", "--wait", resume).stdout
        assert b"Harlow Freight" in installed.get("/openings/1/resumes/1/")[1]
        assert installed.get("/resumes/1/pages/1.webp")[1].startswith(b"RIFF")
        assert b"css/admin.css" in installed.get("/admin/")[1]
        for name in ("css/admin.css", "vendor/htmx/htmx.min.js", "admin/css/base.css"):
            assert installed.get(f"/static/{name}")[0] == 200
        assert (tmp_path / "home/verbatim/files").is_dir()
