//! `toolcat token`.

use std::time::SystemTime;

use clap::{Args, Subcommand};
use serde_json::{Value, json};
use toolcat::Store;
use toolcat::store::{TokenInfo, TokenOptions};

use super::table::{or_word, table};
use super::{Common, Report, date_time, expiry};
use crate::console;
use crate::failure::Outcome;

/// Makes, lists and revokes access tokens
#[derive(Args)]
#[command(after_help = "\
Examples:
  export TOOLCAT_STORE=library.db
  toolcat token create acme --label laptop --scope books:read --expires 90d
  toolcat token list acme
  toolcat token revoke tok_5f0c6e1b9a7d3c42

A running server refuses a revoked token within a second.")]
pub struct Token {
    #[command(subcommand)]
    action: Action,
    #[command(flatten)]
    common: Common,
}

#[derive(Subcommand)]
enum Action {
    /// Makes a token and prints its secret, which is never shown again
    Create {
        /// The account that it belongs to
        account: String,
        /// A note on what it is for
        #[arg(long)]
        label: Option<String>,
        /// A scope that it has; repeat the option or use commas for more [default: all]
        #[arg(long = "scope", value_name = "SCOPE", value_delimiter = ',')]
        scopes: Option<Vec<String>>,
        /// When it stops working: 12h, 90d, 2031-01-31 (its start, in UTC) or 2031-01-31T12:00:00Z [default: never]
        #[arg(long, value_name = "WHEN", value_parser = expiry)]
        expires: Option<SystemTime>,
    },
    /// Lists tokens, without their secrets
    List {
        /// Only those of this account
        account: Option<String>,
    },
    /// Stops a token from working, for good
    Revoke {
        /// Its id, or its secret
        token: String,
    },
}

impl Token {
    pub fn run(self) -> Outcome {
        self.common.run(false, async |store| self.action.run(&store).await)
    }
}

impl Action {
    async fn run(self, store: &Store) -> Outcome<Report> {
        match self {
            Self::Create { account, label, scopes, expires } => {
                let token =
                    store.create_token(&account, TokenOptions { label, scopes, expires_at: expires }).await?;
                console::remark(format_args!(
                    "Created {}. Keep its secret now: it is not stored.",
                    token.info.id
                ));
                let mut json = describe(&token.info);
                json["secret"] = token.secret.as_str().into();
                Ok(Report { text: token.secret, json })
            }
            Self::List { account } => {
                let json = store.tokens(account.as_deref()).await?.iter().map(describe).collect();
                let columns = [
                    ("ID", "id"),
                    ("ACCOUNT", "account"),
                    ("STATUS", "status"),
                    ("SCOPES", "scopes"),
                    ("CREATED", "created_at"),
                    ("EXPIRES", "expires_at"),
                    ("LABEL", "label"),
                ];
                let rows = or_word(&or_word(&json, "scopes", "(all)"), "expires_at", "never");
                Ok(Report { text: table(&rows, &columns, "There are no tokens."), json })
            }
            Self::Revoke { token } => {
                let token = store.revoke_token(&token).await?;
                Ok(Report {
                    text: format!("Revoked {} of {}.", token.id, token.account),
                    json: describe(&token),
                })
            }
        }
    }
}

fn describe(token: &TokenInfo) -> Value {
    let status = match (token.revoked_at, token.expires_at) {
        (Some(_), _) => "revoked",
        (None, Some(end)) if end <= SystemTime::now() => "expired",
        (None, _) => "active",
    };
    json!({
        "id": &*token.id,
        "account": &*token.account,
        "status": status,
        "label": token.label.as_deref(),
        "scopes": token.scopes.as_deref(),
        "created_at": date_time(token.created_at),
        "expires_at": token.expires_at.map(date_time),
        "revoked_at": token.revoked_at.map(date_time),
    })
}
