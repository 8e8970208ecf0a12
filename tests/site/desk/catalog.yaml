# Has each kind of call that a page can make. It has no address, and its server asks for a token all the same.
format: 1
name: desk
site: {access: open}
plans: {free: {credits: {monthly: 1000}}}
