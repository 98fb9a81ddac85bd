"""Tell a page which course it belongs to, so that a student's browser keeps the work of each course apart."""

import hashlib
import json
import os
from html import escape

from ..page import assets
from . import notebooks
from .course import HOME, Course


def tag(course: Course, file: str, **more: str) -> str:
    """Return the element that `page/static/course.js` reads. Without an `id`, the page's address identifies the course."""
    titles = {entry.file: entry.title for entry in course.entries()}
    about = {"title": titles.get(HOME, course.folder.name), "page": file, "pages": [*titles.items()], **more}
    return f'<meta name="stepwidgets-course" content="{escape(json.dumps(about))}">'


def for_app(course: Course, file: str) -> str:
    """Return the HTML that gives a page of the app its memory.

    The app serves every course at the same address, so the course's folder identifies it. The hash keeps the
    folder's path from the students.
    """
    folder = course.folder.resolve()
    # The folder of the built-in course moves when the package is installed again.
    is_built_in = folder == notebooks.folder().resolve()
    place = f"{os.environ.get('BINDER_REPO_URL', '')}{folder}"  # Binder puts every course in the same folder.
    name = "built-in" if is_built_in else hashlib.sha256(os.fsencode(place)).hexdigest()[:16]
    style, script = assets.WORK_SHEET.read_text(encoding="utf-8"), assets.script("course_page.js")
    return f'{tag(course, file, id=name)}<style>{style}</style><script type="module">{script}</script>'
