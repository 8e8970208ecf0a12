//! Finds a caller's address behind the proxies that the operator trusts.

use std::fmt;
use std::net::{IpAddr, SocketAddr};
use std::str::FromStr;
use std::sync::Once;

use http::{HeaderMap, HeaderName, StatusCode};

use super::response::Rejection;

/// The headers in which proxies name their clients.
const ADDRESS_HEADERS: [&str; 3] = ["x-forwarded-for", "forwarded", "x-real-ip"];

/// An address such as `10.0.0.7`, or a range such as `10.0.0.0/8` or `2001:db8::/32`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AddressRange {
    /// An IPv4 address is mapped into IPv6.
    bits: u128,
    mask: u128,
}

fn bits(address: IpAddr) -> u128 {
    match address {
        IpAddr::V4(address) => address.to_ipv6_mapped().to_bits(),
        IpAddr::V6(address) => address.to_bits(),
    }
}

impl FromStr for AddressRange {
    type Err = AddressRangeError;

    fn from_str(text: &str) -> Result<Self, AddressRangeError> {
        let (address, prefix) =
            text.split_once('/').map_or((text, None), |(address, prefix)| (address, Some(prefix)));
        let address: IpAddr = address.trim().parse().map_err(|_| AddressRangeError)?;
        let width: u32 = if address.is_ipv4() { 32 } else { 128 };
        let prefix =
            prefix.map_or(Ok(width), |prefix| prefix.trim().parse()).map_err(|_| AddressRangeError)?;
        let mask = u128::MAX.checked_shl(width.checked_sub(prefix).ok_or(AddressRangeError)?).unwrap_or(0);
        Ok(Self { bits: bits(address) & mask, mask })
    }
}

/// The text is no [`AddressRange`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct AddressRangeError;

impl fmt::Display for AddressRangeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected an IP address or a range, such as 127.0.0.1 or 10.0.0.0/8")
    }
}

impl std::error::Error for AddressRangeError {}

/// The address of the caller, which is the peer unless that is one of the trusted proxies.
pub(super) fn caller_address(
    trusted: &[AddressRange],
    peer: Option<IpAddr>,
    headers: &HeaderMap,
) -> Result<Option<IpAddr>, Rejection> {
    let refuse = |message: &str| Rejection::new(StatusCode::FORBIDDEN, message);
    if !is_trusted(trusted, peer) {
        if !headers.keys().any(is_forwarding) {
            return Ok(peer);
        }
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            let peer = peer.map(tracing::field::display);
            tracing::warn!(peer, "refusing forwarded anonymous requests: if the peer is your proxy, name it with --trusted-proxy");
        });
        return Err(refuse("This request has passed through a proxy that the server does not trust."));
    }
    // A proxy passes on, as the caller wrote them, those of the headers that it does not set itself.
    // Each may be the true one, so they must agree.
    let (mut outsider, mut insider) = (None, None);
    for name in ADDRESS_HEADERS {
        for hop in hops(headers, name) {
            // It may give only the protocol, or hide the address.
            if hop.is_none() && name == "forwarded" {
                break;
            }
            let address = hop.ok_or_else(|| refuse(&format!("The `{name}` header names no address.")))?;
            if is_trusted(trusted, Some(address)) {
                insider = Some(address);
            } else if *outsider.get_or_insert(address) == address {
                break;
            } else {
                return Err(refuse("The forwarding headers of this request name different callers."));
            }
        }
    }
    if outsider.or(insider).is_none() {
        static WARNING: Once = Once::new();
        WARNING.call_once(|| {
            tracing::warn!("a trusted proxy sent no `X-Forwarded-For`, so its callers share an account")
        });
    }
    Ok(outsider.or(insider).or(peer))
}

pub(super) fn is_trusted(proxies: &[AddressRange], address: Option<IpAddr>) -> bool {
    address.is_some_and(|address| proxies.iter().any(|range| bits(address) & range.mask == range.bits))
}

/// The addresses in a header, from the nearest hop to the farthest.
fn hops<'a>(headers: &'a HeaderMap, name: &'static str) -> impl Iterator<Item = Option<IpAddr>> + 'a {
    let elements =
        headers.get_all(name).iter().rev().flat_map(|value| value.as_bytes().rsplit(|&byte| byte == b','));
    elements.map(move |element| {
        let mut text = std::str::from_utf8(element).ok()?;
        if name == "forwarded" {
            let mut pairs = text.split(';').filter_map(|pair| pair.split_once('='));
            text = pairs.find(|(key, _)| key.trim().eq_ignore_ascii_case("for"))?.1;
        }
        let text = text.trim().trim_matches('"');
        let with_port = text.parse::<SocketAddr>().map(|socket| socket.ip());
        with_port
            .or_else(|_| text.trim_matches(['[', ']']).parse())
            .ok()
            .map(|address| address.to_canonical())
    })
}

/// Whether a header is one that proxies add.
pub(super) fn is_forwarding(name: &HeaderName) -> bool {
    let name = name.as_str();
    matches!(name, "via" | "x-real-ip" | "x-envoy-external-address")
        || name.contains("forwarded")
        || name.ends_with("-client-ip")
        || name.ends_with("-connecting-ip")
}
