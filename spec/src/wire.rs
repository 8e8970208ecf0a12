//! What the docs tell a reader to send, and a server must therefore answer to.

/// Where a server puts the site.
pub const DOCS_PATH: &str = "/docs";

/// Where a server says that it is alive.
pub const LIVE_PATH: &str = "/healthz";

/// Where a server says whether it can take calls.
pub const READY_PATH: &str = "/readyz";

/// The revision of MCP that needs no handshake.
pub const STATELESS_REVISION: &str = "2026-07-28";

/// The site's page for an address that it lacks. A server sets its `<base>` to the site's root.
pub const NOT_FOUND_PAGE: &str = "/404.html";

/// The site's script in place of which a server tells of itself.
pub const SERVER_SCRIPT: &str = "/server.js";
