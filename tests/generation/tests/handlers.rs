//! The handlers of the test catalog.

use std::error::Error;
use std::io;

use toolcat::serde_json::{from_value, to_value};
use toolcat::{Call, Client, InvalidArgument, Store, ToolResult, Value};

use crate::cases::answer::input::With;
use crate::cases::{self, answer, echo, errors, hosts, later, ports};

struct App;

pub fn client() -> Client {
    cases::server(App).store(Store::memory()).build().unwrap().client()
}

pub async fn call(tool: &str, arguments: Value) -> ToolResult {
    client().call(tool, arguments).await.unwrap()
}

#[toolcat::handler]
async fn echo(_: Call<App>, input: echo::Input) -> Result<echo::Output, echo::Error> {
    Ok(from_value(to_value(input)?)?)
}

#[toolcat::handler]
async fn hosts(_: Call<App>, input: hosts::Input) -> Result<hosts::Output, hosts::Error> {
    Ok(input.into_iter().map(|(name, address)| (name, address.to_ipv6_mapped())).collect())
}

#[toolcat::handler]
async fn ports(_: Call<App>, input: ports::Input) -> Result<ports::Output, ports::Error> {
    Ok(ports::Output::text(input["web"].port().to_string()))
}

#[toolcat::handler]
async fn later(_: Call<App>, _: later::Input) -> Result<later::Output, later::Error> {
    Err(later::Error::Stale)
}

#[toolcat::handler]
async fn answer(_: Call<App>, input: answer::Input) -> Result<answer::Output, answer::Error> {
    let reason = errors::closed::Reason::Repairs;
    let mut output = answer::Output::default();
    match input.with {
        With::Unset => {}
        With::Nan => output.score = Some(f64::NAN).into(),
        With::OwnInfinity => output.weights = Some(vec![Some(f32::INFINITY)]),
        With::Huge => output.total = Some(i128::MAX),
        With::PastBound => output.score = Some(1.5).into(),
        With::Closed => return Err(answer::Error::Closed { shelf: 7, reason }),
        With::SharedError => Err(errors::Closed { shelf: 7, reason })?,
        With::Missing => Err(errors::Missing)?,
        With::Io => Err(io::Error::other("secret"))?,
        With::Boxed => Err(Box::<dyn Error>::from("secret"))?,
        With::Anyhow => Err(anyhow::anyhow!("secret"))?,
        With::Argument => Err(InvalidArgument::new("/with", "Ask for something else."))?,
    }
    Ok(output)
}
