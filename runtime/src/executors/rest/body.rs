//! Writes the body of a request.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_NO_PAD, URL_SAFE_NO_PAD};
use serde_json::Value;
use toolcat_spec::http::{BodyFormat, HttpBinding, Parameter, Style};

use super::request::{Field, Unsendable, form, named, unplaced};
use super::styles::text;
use crate::encode::{object_to_json, to_json};

/// The media type and the bytes of a call's body, if it has one.
pub(super) fn write(
    binding: &HttpBinding,
    arguments: &Value,
) -> Result<Option<(String, Vec<u8>)>, Unsendable> {
    let Some(body) = &binding.body else { return Ok(None) };
    let whole = match &body.argument {
        None => None,
        Some(name) => match arguments.get(name) {
            Some(value) if !value.is_null() || body.format == BodyFormat::Json => Some(value),
            _ => return Ok(None),
        },
    };
    let fields = || -> Result<Vec<Field<'_>>, Unsendable> {
        if let Some(object) = whole {
            return Ok(unplaced(object, |_| true));
        }
        let rest = unplaced(arguments, |name| !binding.places(name));
        // Some JSON readers ignore letter case, and take the last of two keys.
        let is_taken = |name: &str| body.fields.iter().any(|field| field.name.eq_ignore_ascii_case(name));
        match rest.iter().find(|field| is_taken(&field.parameter.name)) {
            Some(field) => Err(Unsendable::new(field.parameter.argument(), "invalid.reserved")),
            None => Ok(named(&body.fields, arguments).chain(rest).collect()),
        }
    };
    let bytes = match (body.format, whole) {
        (BodyFormat::Json, Some(value)) => to_json(value).into_bytes(),
        (BodyFormat::Json, None) => json(&fields()?),
        (BodyFormat::Form, _) => form(&fields()?, &body.fields, &[])?.into_bytes(),
        (BodyFormat::Multipart, _) => {
            let (boundary, bytes) = multipart(&fields()?, arguments)?;
            return Ok(Some((format!("{}; boundary={boundary}", body.media_type), bytes)));
        }
        (BodyFormat::Text, Some(value)) => text(value).into_owned().into_bytes(),
        (BodyFormat::Binary, Some(value)) => {
            let mut bytes = Vec::new();
            decode(value, body.argument.as_deref(), &mut bytes)?;
            bytes
        }
        (BodyFormat::Text | BodyFormat::Binary, None) => return Ok(None),
    };
    Ok(Some((body.media_type.clone(), bytes)))
}

fn json(fields: &[Field<'_>]) -> Vec<u8> {
    object_to_json(fields.iter().map(|field| (&field.parameter.name, field.value))).into_bytes()
}

/// Appends base64 as programs write it: in either alphabet, in lines, and with or without padding.
fn decode(value: &Value, argument: Option<&str>, bytes: &mut Vec<u8>) -> Result<(), Unsendable> {
    const BREAKS: [char; 2] = ['\r', '\n'];
    let misfit = || Unsendable::new(argument, "invalid.base64");
    let mut digits = Cow::from(value.as_str().ok_or_else(misfit)?.trim_end_matches(['=', '\r', '\n']));
    if BREAKS.iter().any(|mark| digits.contains(*mark)) {
        digits = digits.replace(BREAKS, "").into();
    }
    let alphabet =
        if digits.contains('-') || digits.contains('_') { URL_SAFE_NO_PAD } else { STANDARD_NO_PAD };
    alphabet.decode_vec(&*digits, bytes).map_err(|_| misfit())
}

/// The boundary and the body. The boundary is random, so no caller can put it in a part.
fn multipart(fields: &[Field<'_>], arguments: &Value) -> Result<(String, Vec<u8>), Unsendable> {
    let mut random = [0; 16];
    getrandom::fill(&mut random).map_err(|_| Unsendable::new(None, "invalid.other"))?;
    let boundary = format!("{:032x}", u128::from_le_bytes(random));
    let mut bytes = Vec::new();
    for Field { parameter, value, .. } in fields {
        let items = value.as_array().filter(|_| parameter.style != Style::Json);
        let items = items.map_or(std::slice::from_ref(*value), Vec::as_slice);
        for (at, item) in items.iter().enumerate().filter(|(_, item)| !item.is_null()) {
            let names = parameter.filename.as_ref().and_then(|argument| arguments.get(argument));
            let filename = names.map(|names| names.get(at).unwrap_or(names)).and_then(Value::as_str);
            bytes.extend_from_slice(format!("--{boundary}\r\n").as_bytes());
            part(parameter, item, filename, &mut bytes)?;
            bytes.extend_from_slice(b"\r\n");
        }
    }
    bytes.extend_from_slice(format!("--{boundary}--\r\n").as_bytes());
    Ok((boundary, bytes))
}

fn part(
    parameter: &Parameter,
    value: &Value,
    filename: Option<&str>,
    bytes: &mut Vec<u8>,
) -> Result<(), Unsendable> {
    let usual = match parameter.style {
        Style::File => Some(BodyFormat::Binary),
        Style::TextFile => Some(BodyFormat::Text),
        style if style == Style::Json || value.is_object() || value.is_array() => Some(BodyFormat::Json),
        _ => None,
    };
    let mut head = format!("Content-Disposition: form-data; name=\"{}\"", quotable(&parameter.name));
    if matches!(parameter.style, Style::File | Style::TextFile) {
        // A back end may save the file under this name, so it names no folder.
        let filename = filename.and_then(|name| name.rsplit(['/', '\\']).next());
        let filename = filename.filter(|name| !name.trim_matches('.').is_empty()).unwrap_or(&parameter.name);
        head += &format!("; filename=\"{}\"", quotable(filename));
    }
    if let Some(media_type) = parameter.media_type.as_deref().or(usual.map(BodyFormat::media_type)) {
        head += &format!("\r\nContent-Type: {media_type}");
    }
    bytes.extend_from_slice(head.as_bytes());
    bytes.extend_from_slice(b"\r\n\r\n");
    match usual {
        Some(BodyFormat::Binary) => decode(value, parameter.argument(), bytes)?,
        Some(BodyFormat::Json) => bytes.extend_from_slice(to_json(value).as_bytes()),
        _ => bytes.extend_from_slice(text(value).as_bytes()),
    }
    Ok(())
}

/// A name as browsers write it between quotes.
fn quotable(name: &str) -> String {
    let escape = |c: char| match c {
        '"' | '\\' | '\0'..' ' => format!("%{:02X}", c as u8),
        _ => c.to_string(),
    };
    name.chars().map(escape).collect()
}
