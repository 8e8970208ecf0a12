//! Puts a question to the person behind a call, and checks the answer.

use serde_json::{Map, Value, json};
use toolcat_spec::Question;
use toolcat_spec::locale::Arg;
use toolcat_spec::text::{cut, percent_encode};

use super::{Call, Context};
use crate::channel::{Dialog, Modes};
use crate::schema::{Check, Schema, Validation};
use crate::{Failure, MissingCapability, Refusal};

/// The most characters of one value that a question shows.
const MAX_SHOWN: usize = 300;

/// What the person has done with a question. `T` is the content of its form.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Answer<T> {
    /// They have filled in the form. For a page, they have agreed to open it, and may not have finished there.
    Accepted(T),
    /// They have said no.
    Declined,
    /// They have closed it, or given no answer in time.
    Dismissed,
}

impl<T> Answer<T> {
    /// The content, or else `DECLINED`, which `?` ends the call with at no cost.
    pub fn accepted(self) -> Result<T, Refusal> {
        if let Self::Accepted(content) = self { Ok(content) } else { Err(Refusal::declined()) }
    }
}

impl Answer<Value> {
    /// The result of `elicitation/create` that it stands for.
    pub(crate) fn into_json(self) -> Value {
        match self {
            Self::Accepted(content) => json!({"action": "accept", "content": content}),
            Self::Declined => json!({"action": "decline"}),
            Self::Dismissed => json!({"action": "cancel"}),
        }
    }
}

impl<S> Call<S> {
    /// Whether the client can show the forms of `asks`. If it cannot, asking fails with MCP's error for a missing
    /// capability.
    pub fn can_ask(&self) -> bool {
        self.context.request.channel.dialog.as_ref().is_some_and(|dialog| dialog.modes.form)
    }
}

/// The answer to the operation's question of this name. `values` fill the placeholders that are no arguments.
pub(crate) async fn ask(
    context: &Context,
    name: &str,
    values: &[(&str, &str)],
) -> Result<Answer<Value>, Failure> {
    let dialog = context.request.channel.dialog.as_ref().ok_or_else(|| missing("elicitation"))?;
    loop {
        if let Some(answer) = dialog.state.borrow().answered.get(name) {
            return Ok(match answer["action"].as_str() {
                Some("accept") => Answer::Accepted(answer["content"].clone()),
                Some("decline") => Answer::Declined,
                _ => Answer::Dismissed,
            });
        }
        let question = context.operation.spec.questions.iter().find(|question| question.name == name);
        let question =
            question.ok_or_else(|| Failure::Internal(format!("the call has no question `{name}`").into()))?;
        if let Some(given) = dialog.change(|state| state.given.remove(name))
            && let Some(answer) = checked(context, question, given).await?
        {
            dialog.change(|state| (state.open.remove(name), state.answered.insert(name.into(), answer)));
            continue;
        }
        let request =
            json!({"method": "elicitation/create", "params": params(context, dialog, question, values)?});
        if !dialog.change(|state| (state.open.insert(name.into(), request), state.is_job).1) {
            return Err(Failure::NeedsInput);
        }
        dialog.until(|state| state.given.contains_key(name) || state.is_cancelled).await;
        if dialog.state.borrow().is_cancelled {
            return Err(Refusal::cancelled().into());
        }
    }
}

/// The answer with nothing but its action and the form's fields. `None` if it is no answer to this question.
async fn checked(
    context: &Context,
    question: &Question,
    mut answer: Value,
) -> Result<Option<Value>, Failure> {
    let action = answer["action"].as_str().filter(|action| ["accept", "decline", "cancel"].contains(action));
    let Some(mut checked) = action.map(|action| json!({"action": action})) else { return Ok(None) };
    let fields = question.forms.first().map_or(&Value::Null, |form| &form["properties"]);
    if checked["action"] != "accept" || fields.as_object().is_none_or(Map::is_empty) {
        return Ok(Some(checked));
    }
    let mut content = answer["content"].as_object_mut().map(std::mem::take).unwrap_or_default();
    content.retain(|name, _| fields.get(name).is_some());
    checked["content"] = content.into();
    let schema = Schema::compile(&question.schema, &Default::default())
        .map_err(|cause| Failure::Internal(cause.into()))?;
    let (check, bounds) = (Check::Arguments { language: 0 }, Default::default());
    let verdict = schema.check(&mut checked["content"], check, &context.operation.contract, &bounds).await;
    Ok(matches!(verdict, Validation::Fits | Validation::Repaired(_)).then_some(checked))
}

fn params(
    context: &Context,
    dialog: &Dialog,
    question: &Question,
    values: &[(&str, &str)],
) -> Result<Value, Failure> {
    let state = dialog.state.borrow();
    let as_text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let arguments =
        state.shown.iter().map(|(name, value)| (&**name, (!value.is_null()).then(|| as_text(value))));
    let values =
        Vec::from_iter(arguments.chain(values.iter().map(|(name, text)| (*name, Some((*text).to_owned())))));
    let fill = |template: &str, write: fn(Option<&str>) -> String| {
        let texts = Vec::from_iter(values.iter().map(|(name, text)| (*name, write(text.as_deref()))));
        context
            .locale()
            .fill(template, &Vec::from_iter(texts.iter().map(|(name, text)| (*name, Arg::Text(text)))))
    };
    let message =
        fill(&question.message[context.request.language], |text| text.map_or("—".into(), on_one_line));
    let Some(url) = &question.url else {
        let form = adapted(question.forms[context.request.language].clone(), dialog.modes);
        return Ok(
            json!({"message": message, "requestedSchema": form.ok_or_else(|| missing("elicitation"))?}),
        );
    };
    if !dialog.modes.url {
        return Err(missing("elicitation.url"));
    }
    let is_whole = url.starts_with('{');
    let url = fill(
        url,
        if is_whole {
            |text| text.unwrap_or_default().into()
        } else {
            |text| percent_encode(text.unwrap_or_default())
        },
    );
    if !url.starts_with("https://") && !url.starts_with("http://") {
        return Err(Failure::Internal(format!("the page of `{}` is no web address", question.name).into()));
    }
    Ok(json!({"mode": "url", "message": message, "url": url}))
}

/// A value that cannot pass for another line of the question, reverse it, or push it out of view.
fn on_one_line(text: &str) -> String {
    let is_layout =
        |c: char| c.is_control() || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    cut(text, MAX_SHOWN).replace(is_layout, " ")
}

/// The form as this client can show it, if it can.
fn adapted(mut form: Value, modes: Modes) -> Option<Value> {
    for field in form["properties"].as_object_mut()?.values_mut().filter(|_| modes.has_old_forms) {
        if field["type"] == "array" {
            return None;
        }
        if let Some(Value::Array(choices)) = field.as_object_mut()?.remove("oneOf") {
            field["enum"] = choices.iter().map(|choice| choice["const"].clone()).collect();
            field["enumNames"] = choices.iter().map(|choice| choice["title"].clone()).collect();
        }
    }
    modes.form.then_some(form)
}

fn missing(capability: &str) -> Failure {
    MissingCapability(capability.into()).into()
}
