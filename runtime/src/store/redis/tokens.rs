//! Tokens in Redis.

use std::sync::Arc;

use base64::Engine;
use base64::engine::general_purpose::URL_SAFE_NO_PAD;
use redis::cmd;

use super::{Job, encoding, in_bulk};
use crate::store::TokenInfo;
use crate::store::error::Result;
use crate::store::tokens::{Credential, TokenHash};

type Token = (TokenHash, TokenInfo);

impl Job {
    pub(super) async fn look_up(&self, hash: &TokenHash) -> Result<Option<Credential>> {
        let Some((_, token)) = self.read_token(&URL_SAFE_NO_PAD.encode(hash)).await? else { return Ok(None) };
        let account = self.address().partition(Some(&token.account)).key("account");
        let plan: Option<String> = self.link().send(cmd("HGET").arg(account).arg("plan")).await?;
        Ok(Credential::new(&token, plan.as_deref().and_then(encoding::plan)))
    }

    async fn read_token(&self, hash: &str) -> Result<Option<Token>> {
        let text: Option<String> = self.link().send(cmd("GET").arg(self.token_key(hash))).await?;
        text.as_deref().map(encoding::token).transpose()
    }

    /// The token with this id, or else with this hash.
    pub(super) async fn find_token(&self, id: &str, hash: &TokenHash) -> Result<Option<Token>> {
        // What is given as an id may be a secret, which must not leave this process.
        let named: Option<String> = match id.starts_with("tok_") {
            true => self.link().send(cmd("HGET").arg(self.address().key("token-ids")).arg(id)).await?,
            false => None,
        };
        self.read_token(&named.unwrap_or_else(|| URL_SAFE_NO_PAD.encode(hash))).await
    }

    /// The tokens of one account or of all.
    pub(super) async fn read_tokens(&self, account: Option<Arc<str>>) -> Result<Vec<Token>> {
        let accounts = match account {
            Some(account) => vec![account],
            None => self.account_names("", usize::MAX).await?,
        };
        let read = |account: Arc<str>| {
            let job = self.clone();
            async move {
                let (list, mut tokens) = (job.address().partition(Some(&account)).key("tokens"), Vec::new());
                for hash in job.link().send::<Vec<String>>(cmd("SMEMBERS").arg(list)).await? {
                    tokens.extend(job.read_token(&hash).await?);
                }
                Ok(tokens)
            }
        };
        Ok(in_bulk(accounts, read).await?.concat())
    }

    /// The token itself is written last, so none works that cannot be listed and revoked.
    pub(super) async fn write_token(&self, hash: &TokenHash, token: &TokenInfo) -> Result<()> {
        let (link, address, name) = (self.link(), self.address(), URL_SAFE_NO_PAD.encode(hash));
        link.send::<()>(cmd("SADD").arg(address.partition(Some(&token.account)).key("tokens")).arg(&name))
            .await?;
        link.send::<()>(cmd("HSET").arg(address.key("token-ids")).arg(&*token.id).arg(&name)).await?;
        link.send(cmd("SET").arg(self.token_key(&name)).arg(encoding::token_text(hash, token))).await
    }

    fn token_key(&self, hash: &str) -> String {
        self.address().key(format_args!("token:{hash}"))
    }
}
