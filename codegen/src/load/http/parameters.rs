//! The named values of a request: in its path, its query, its headers and its body.

use toolcat_spec::http::{Auth, BackendSpec, Parameter, Source, Style, is_header_name, is_reserved_header};

use super::Binder;
use super::backends::variable;
use crate::keys;
use crate::load::reader::{Reader, one_or_many, shortened};
use crate::source::Span;
use crate::yaml::Node;

/// Where in a request a parameter stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Place {
    Path,
    Query,
    Header,
    Json,
    Form,
    Multipart,
}

impl Place {
    /// The styles that it can hold, the default first.
    pub fn styles(self) -> &'static [(&'static str, Style)] {
        match self {
            Self::Path => &[
                ("simple", Style::Simple),
                ("label", Style::Label),
                ("matrix", Style::Matrix),
                ("json", Style::Json),
                ("encoded_path", Style::EncodedPath),
            ],
            Self::Query | Self::Form => &[
                ("form", Style::Form),
                ("space_delimited", Style::SpaceDelimited),
                ("pipe_delimited", Style::PipeDelimited),
                ("deep_object", Style::DeepObject),
                ("json", Style::Json),
            ],
            Self::Header => &[("simple", Style::Simple), ("json", Style::Json)],
            Self::Json => &[("json", Style::Json)],
            Self::Multipart => &[
                ("form", Style::Form),
                ("json", Style::Json),
                ("file", Style::File),
                ("text_file", Style::TextFile),
            ],
        }
    }

    fn has_no_use_for(self) -> &'static [&'static str] {
        match self {
            Self::Json => &["explode", "allow_reserved", "type", "filename"],
            Self::Multipart => &["explode", "allow_reserved"],
            Self::Path | Self::Header => &["allow_reserved", "type", "filename"],
            Self::Query | Self::Form => &["type", "filename"],
        }
    }
}

impl Binder<'_> {
    /// A list of arguments that keep their names, or a map from the back end's names. Each comes with
    /// where its name is written.
    pub(super) fn parameters(&mut self, node: Option<&Node>, place: Place) -> Vec<(Parameter, Span)> {
        let style = place.styles()[0].1;
        let Some(entries) = node.and_then(Node::entries) else {
            let listed = |item: &Node| Some((Parameter::of(&self.argument(item)?, style), item.span));
            return one_or_many(node).iter().filter_map(listed).collect();
        };
        let read = entries.iter().filter_map(|entry| {
            let mut parameter = Parameter::of(&entry.key, style);
            if entry.value.text().is_some() {
                parameter.source = Source::Argument(self.argument(&entry.value)?);
            } else {
                self.describe(&mut parameter, &entry.value, entry.key_span, place)?;
            }
            Some((parameter, entry.key_span))
        });
        read.collect()
    }

    fn describe(&mut self, parameter: &mut Parameter, node: &Node, name: Span, place: Place) -> Option<()> {
        let reader = &mut *self.reader;
        let fields = reader.fields(node, "a parameter", keys::PARAMETER)?;
        for entry in place.has_no_use_for().iter().filter_map(|key| fields.entry(key)) {
            reader
                .error("conflict", entry.key_span, format!("`{}` has no effect here", entry.key))
                .help("remove it: `type` and `filename` are for a multipart body, `allow_reserved` for a query or a form, and `explode` for a URL, a header or a form");
        }
        if let Some(style) = reader.optional(&fields, "style", |reader, node| style(reader, node, place)) {
            *parameter = Parameter::of(&parameter.name, style);
        }
        parameter.explode = reader.optional(&fields, "explode", Reader::boolean).unwrap_or(parameter.explode);
        parameter.allow_reserved = reader.optional(&fields, "allow_reserved", Reader::boolean) == Some(true);
        parameter.media_type = reader.optional(&fields, "type", media_type);
        parameter.filename = fields.get("filename").and_then(|node| self.argument(node));
        parameter.source = match (fields.get("argument"), fields.get("value").or(fields.get("env"))) {
            (argument, Some(value))
                if argument.is_some() || fields.get("value").and(fields.get("env")).is_some() =>
            {
                self.reader
                    .error(
                        "conflict",
                        value.span,
                        "a parameter has only one of `argument`, `value` and `env`",
                    )
                    .help("remove one; a `default` in the schema serves calls that leave the argument out");
                return None;
            }
            (None, Some(name)) if fields.get("value").is_none() => {
                Source::Template(variable(self.reader, name)?)
            }
            (None, Some(value)) if value.text().is_some_and(|text| text.contains("${")) => {
                Source::Template(value.text()?.into())
            }
            // As it is written, so that a version such as `1.10` keeps its zero.
            (None, Some(value)) => Source::Value(match value.text().filter(|_| place != Place::Json) {
                Some(text) => text.into(),
                None => value.to_json().to_value(),
            }),
            (Some(argument), _) => Source::Argument(self.argument(argument)?),
            (None, None) => Source::Argument(self.argument_named(&parameter.name, name)?),
        };
        Some(())
    }

    pub(super) fn query(&mut self, node: Option<&Node>, backend: &BackendSpec) -> Vec<Parameter> {
        let (parameters, spans): (Vec<_>, Vec<_>) = self.parameters(node, Place::Query).into_iter().unzip();
        for (parameter, span) in parameters.iter().zip(spans) {
            self.refuse_own_query(&parameter.name, span, backend);
        }
        parameters
    }

    pub(super) fn refuse_own_query(&mut self, name: &str, span: Span, backend: &BackendSpec) {
        if backend.own_query().any(|own| own == name) {
            self.holds_credentials(name, span);
        }
    }

    pub(super) fn headers(&mut self, node: Option<&Node>, backend: &BackendSpec) -> Vec<Parameter> {
        let (parameters, spans): (Vec<_>, Vec<_>) = self.parameters(node, Place::Header).into_iter().unzip();
        for (at, (Parameter { name, source, .. }, span)) in parameters.iter().zip(spans).enumerate() {
            let (id, problem, help) = if !is_header_name(name) {
                ("invalid-name", "cannot be the name of a header", "use ASCII letters, digits and `-`")
            } else if is_reserved_header(name) {
                let help = "remove it: credentials go by `auth` in catalog.yaml, and a media type by `type` in `body`";
                ("invalid-header", "is a header that only the server sets", help)
            } else if parameters[..at].iter().any(|earlier| earlier.name.eq_ignore_ascii_case(name)) {
                ("duplicate-name", "is set twice", "letter case does not tell headers apart")
            } else if matches!(source, Source::Value(value) if value.as_str().is_some_and(|text| text.contains(char::is_control)))
            {
                ("invalid-header", "has a value that no header can hold", "write it on one line")
            } else {
                // A tool may set another value than its back end, but a caller may not.
                let is_shared = backend.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name));
                if matches!(&backend.auth, Auth::Header(own) if own.eq_ignore_ascii_case(name))
                    || (is_shared && matches!(source, Source::Argument(_)))
                {
                    self.holds_credentials(name, span);
                }
                continue;
            };
            self.reader.error(id, span, format!("`{}` {problem}", shortened(name))).help(help);
        }
        parameters
    }

    fn holds_credentials(&mut self, name: &str, span: Span) {
        self.reader
            .error("conflict", span, format!("`{name}` carries the back end's credentials"))
            .help("remove it here: the server fills it from the environment");
    }
}

/// OpenAPI's own spelling, such as `deepObject`, is as good.
fn style(reader: &mut Reader, node: &Node, place: Place) -> Option<Style> {
    let written = node.text().unwrap_or_default();
    let camel = place.styles().iter().find(|(name, _)| name.replace('_', "").eq_ignore_ascii_case(written));
    camel.map(|(_, style)| *style).or_else(|| reader.choice(node, place.styles()))
}

pub fn media_type(reader: &mut Reader, node: &Node) -> Option<String> {
    let is_valid = |text: &&str| {
        let essence = text.split(';').next().unwrap_or_default().trim().split_once('/');
        essence.is_some_and(|(kind, subtype)| {
            [kind, subtype].iter().all(|part| is_header_name(part) && *part != "*")
        }) && text.bytes().all(|byte| (b' '..=b'~').contains(&byte))
    };
    let valid = node.text().filter(is_valid).map(str::to_owned);
    valid.or_else(|| reader.expected(node, "a media type", "write one such as `application/json`"))
}
