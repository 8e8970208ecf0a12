name: draft
description: Drafts a note.
file: {en: ui/note.html}
