name: browse
description: Lists books.
deprecated: false
concurrency: unlimited
credits: 0
paging: {max: 100, by: cursor, rename: {cursor: after, next_cursor: next}}
