//! Finds the system user who owns the other end of a loopback connection. Only Linux tells.

use std::fs;
use std::net::{IpAddr, SocketAddr};

const ROOT: u32 = 0;

/// A client's socket, as the system knows it.
struct Entry {
    user: u32,
    /// 0 once the client has closed it. Such a socket reads as root's.
    inode: u64,
}

/// Whether a client's socket is known to be neither this process's user's nor root's. One that has been
/// closed is foreign too.
pub(super) async fn is_foreign(client: SocketAddr, server: Option<SocketAddr>) -> bool {
    let Some(own) = own_user() else { return false };
    let (client, server) = (canonical(client), server.map(canonical));
    let entries = match server.and_then(|server| ask_kernel(client, server)) {
        Some(entry) => Some(vec![entry]),
        None => tokio::task::spawn_blocking(move || search_tables(client, server))
            .await
            .unwrap_or(Some(Vec::new())),
    };
    entries.is_some_and(|mut entries| {
        entries.retain(|entry| entry.inode != 0);
        entries.is_empty() || entries.iter().any(|entry| ![own, ROOT].contains(&entry.user))
    })
}

#[cfg(target_os = "linux")]
fn own_user() -> Option<u32> {
    use std::os::unix::fs::MetadataExt;
    // Unlike the folder, the files in it are root's if the process has dropped privileges.
    fs::metadata("/proc/self").ok().map(|process| process.uid())
}

#[cfg(not(target_os = "linux"))]
fn own_user() -> Option<u32> {
    None
}

fn canonical(address: SocketAddr) -> SocketAddr {
    SocketAddr::new(address.ip().to_canonical(), address.port())
}

/// Asks for one socket, as `sock_diag(7)` describes. That takes microseconds, but not every kernel has it.
fn ask_kernel(client: SocketAddr, server: SocketAddr) -> Option<Entry> {
    use std::io::Read;
    const AF_NETLINK: i32 = 16;
    const NETLINK_SOCK_DIAG: i32 = 4;
    const SOCK_DIAG_BY_FAMILY: u16 = 20;
    const NLM_F_REQUEST: u16 = 1;
    const IPPROTO_TCP: u8 = 6;

    let padded = |address: SocketAddr| match address.ip() {
        IpAddr::V4(ip) => (u128::from(ip.to_bits()) << 96).to_be_bytes(),
        IpAddr::V6(ip) => ip.octets(),
    };
    let family = i32::from(socket2::Domain::for_address(client)) as u8;
    let ports = [client.port().to_be_bytes(), server.port().to_be_bytes()].concat();
    let request: [&[u8]; 11] = [
        &72_u32.to_ne_bytes(), // the length
        &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
        &NLM_F_REQUEST.to_ne_bytes(),
        &[0; 8], // no sequence number, no sender
        &[family, IPPROTO_TCP, 0, 0],
        &[0xff; 4], // any state
        &ports,
        &padded(client),
        &padded(server),
        &[0; 4],    // any interface
        &[0xff; 8], // no cookie
    ];
    let kernel =
        socket2::Socket::new(AF_NETLINK.into(), socket2::Type::DGRAM, Some(NETLINK_SOCK_DIAG.into())).ok()?;
    // The answer is queued by the time that `send` returns.
    kernel.set_nonblocking(true).and_then(|()| kernel.send(&request.concat())).ok()?;
    let mut answer = [0; 88];
    (&kernel).read_exact(&mut answer).ok()?;
    let number = |at: usize| answer[at..].first_chunk().copied().map(u32::from_ne_bytes);
    // Where the connection has gone, the kernel describes a listener, or an error.
    let is_it = answer[4..6] == SOCK_DIAG_BY_FAMILY.to_ne_bytes() && answer[20..24] == ports;
    is_it.then_some(Entry { user: number(80)?, inode: number(84)?.into() })
}

/// Reads the lists of all sockets, which takes milliseconds. `None` if the system lists none.
fn search_tables(client: SocketAddr, server: Option<SocketAddr>) -> Option<Vec<Entry>> {
    let tables =
        ["/proc/net/tcp", "/proc/net/tcp6"].map(|table| fs::read_to_string(table).unwrap_or_default());
    let mut rows = tables.iter().flat_map(|table| table.lines().skip(1)).peekable();
    rows.peek()?;
    let entry = |row: &str| {
        let [_, local, remote, _, _, _, _, user, _, inode, ..] =
            row.split_whitespace().collect::<Vec<_>>()[..]
        else {
            return None;
        };
        let is_it = address(local)? == client && server.is_none_or(|server| address(remote) == Some(server));
        is_it.then_some(Entry { user: user.parse().ok()?, inode: inode.parse().ok()? })
    };
    Some(rows.filter_map(entry).collect())
}

/// An address such as `0100007F:0BB8`, whose words are in the machine's byte order.
fn address(text: &str) -> Option<SocketAddr> {
    let (words, port) = text.split_once(':')?;
    let word = |at: usize| u32::from_str_radix(words.get(at..at + 8)?, 16).ok().map(u32::to_ne_bytes);
    let ip = match (0..words.len()).step_by(8).map(word).collect::<Option<Vec<_>>>()?[..] {
        [word] => IpAddr::from(word),
        ref words => IpAddr::from(<[u8; 16]>::try_from(words.as_flattened()).ok()?),
    };
    Some(SocketAddr::new(ip.to_canonical(), u16::from_str_radix(port, 16).ok()?))
}

#[cfg(all(test, target_os = "linux"))]
mod tests {
    use std::net::{TcpListener, TcpStream};

    use super::*;

    #[tokio::test]
    async fn a_socket_is_this_users_until_it_is_closed() {
        let listeners = ["127.0.0.1:0", "[::1]:0"].into_iter().flat_map(TcpListener::bind);
        for listener in listeners {
            let server = listener.local_addr().unwrap();
            let stream = TcpStream::connect(server).unwrap();
            let (_accepted, client) = listener.accept().unwrap();
            let listed = search_tables(client, Some(server)).unwrap();
            for entry in ask_kernel(client, server).iter().chain([&listed[0]]) {
                assert_eq!((Some(entry.user), entry.inode), (own_user(), listed[0].inode));
            }
            assert!(!is_foreign(client, Some(server)).await && !is_foreign(client, None).await);
            drop(stream);
            assert!(is_foreign(client, Some(server)).await && is_foreign(client, None).await);
        }
    }
}
