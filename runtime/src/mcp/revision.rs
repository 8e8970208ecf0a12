//! The revisions of MCP that a server speaks.

use toolcat_spec::wire::STATELESS_REVISION;

/// A revision of MCP. All but the last start with a handshake.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Revision {
    November2024,
    /// What a client that names none is taken to speak. It alone has batches.
    #[default]
    March2025,
    June2025,
    November2025,
    /// Stateless: each request carries all that the server needs.
    July2026,
}

impl Revision {
    /// The newest first.
    pub const ALL: [Self; 5] =
        [Self::July2026, Self::November2025, Self::June2025, Self::March2025, Self::November2024];

    pub const STATELESS: Self = Self::July2026;

    pub fn name(self) -> &'static str {
        match self {
            Self::November2024 => "2024-11-05",
            Self::March2025 => "2025-03-26",
            Self::June2025 => "2025-06-18",
            Self::November2025 => "2025-11-25",
            Self::July2026 => STATELESS_REVISION,
        }
    }

    pub fn is_stateless(self) -> bool {
        self == Self::STATELESS
    }

    /// The revision of this name that starts with a handshake.
    pub fn with_handshake(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|revision| revision.name() == name && !revision.is_stateless())
    }
}
