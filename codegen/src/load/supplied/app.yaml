# The resource that holds a tool's `ui`. Its description is the id of a phrase in toolcat's wording.
description: app.description
