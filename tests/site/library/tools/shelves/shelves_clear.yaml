name: shelves_clear
description: Clears a shelf. <img src=x onerror="window.attacked = true">
status: planned
