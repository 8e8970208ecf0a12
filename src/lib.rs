//! The two example services.
