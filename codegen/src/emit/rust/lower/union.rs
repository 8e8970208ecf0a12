//! Values that have several forms: `anyOf`, `oneOf`, and a list of types.

use std::collections::{HashMap, HashSet};

use super::kinds::Kinds;
use super::openness::{Openness, lists_other_keys};
use super::view::{self, Group, View};
use super::{Lowerer, object, scalar};
use crate::emit::rust::ir::{ItemId, Shape, Ty, Variant};
use crate::model::{Schema, TypeId};

/// The most branches that groups may multiply to. Past it they are left to the validator.
const MAX_BRANCHES: usize = 1024;

/// The longest title that names a variant.
const MAX_LABEL: usize = 40;

/// One form of a value. All the branches of one scalar type are one form, as no Rust type tells
/// two patterns or two ranges apart.
enum Form<'a> {
    Reference(View<'a>, TypeId),
    Custom(View<'a>, Ty),
    Array(View<'a>),
    Object(View<'a>),
    String(Vec<View<'a>>),
    Number(Vec<View<'a>>),
    Boolean,
}

impl<'a> Form<'a> {
    fn view(&self) -> Option<&View<'a>> {
        match self {
            Self::Reference(view, _) | Self::Custom(view, _) | Self::Array(view) | Self::Object(view) => {
                Some(view)
            }
            Self::String(views) | Self::Number(views) if views.len() == 1 => views.first(),
            _ => None,
        }
    }
}

impl<'a> Lowerer<'a> {
    /// The type of a view that rules out some type: that of its one form, or an enum of them.
    pub(super) fn forms(&mut self, view: &View<'a>, slot: Option<ItemId>) -> Ty {
        let forms = self.find_forms(view);
        match &forms[..] {
            [] => return Ty::Any,
            [form] => return self.form(view, form, slot),
            _ => {}
        }
        let union = self.declare(view, slot, |this| {
            let mut variants = this.variants(view, &forms);
            if variants.len() == 1 { Shape::Alias(variants.remove(0).ty) } else { Shape::Union(variants) }
        });
        match union.item().map(|id| &self.items[id].shape) {
            Some(Shape::Alias(only)) if slot.is_none() && *only != Ty::Any => only.clone(),
            _ => union,
        }
    }

    fn find_forms(&self, view: &View<'a>) -> Vec<Form<'a>> {
        let (mut forms, mut strings, mut numbers, mut has_boolean) =
            (Vec::new(), Vec::new(), Vec::new(), false);
        for branch in self.branches(view).unwrap_or_else(|| vec![view.clone()]) {
            if let Some(id) = branch.sole_reference(&self.schemas) {
                forms.push(Form::Reference(branch, id));
                continue;
            }
            if let Some(ty) = scalar::named_type(&branch) {
                forms.push(Form::Custom(branch, ty));
                continue;
            }
            let of_kind = |kinds| branch.kinds.meets(kinds).then(|| branch.narrowed(kinds));
            for (kinds, plain) in [(Kinds::STRING, &mut strings), (Kinds::NUMBER, &mut numbers)] {
                let Some(scalar) = of_kind(kinds) else { continue };
                match self.format_type(&scalar) {
                    Some(ty) => forms.push(Form::Custom(scalar, ty)),
                    None => plain.push(scalar),
                }
            }
            forms.extend(of_kind(Kinds::ARRAY).map(Form::Array));
            forms.extend(of_kind(Kinds::OBJECT).map(Form::Object));
            has_boolean |= branch.kinds.meets(Kinds::BOOLEAN);
        }
        // A plain scalar takes every value of its type, so it is tried after the named ones.
        forms.extend((!strings.is_empty()).then_some(Form::String(strings)));
        forms.extend((!numbers.is_empty()).then_some(Form::Number(numbers)));
        forms.extend(has_boolean.then_some(Form::Boolean));
        forms
    }

    /// A view for each way through the groups that give a value its shape, unless there are too many.
    fn branches(&self, view: &View<'a>) -> Option<Vec<View<'a>>> {
        let (mut pending, mut found, mut count) = (vec![view.clone()], Vec::new(), 0);
        while let Some(view) = pending.pop() {
            let is_whole =
                view.sole_reference(&self.schemas).is_some() || scalar::named_type(&view).is_some();
            let Some(group) = view.open_groups().find(|group| !is_whole && self.gives_shape(&view, *group))
            else {
                found.push(view);
                continue;
            };
            // One group can be as long as it is written.
            count += if view.decided.is_empty() { 0 } else { group.branches.len() };
            if count > MAX_BRANCHES {
                return None;
            }
            let branches =
                group.branches.iter().rev().map(|branch| view.taking(&self.schemas, group, branch));
            pending.extend(branches.filter(|branch| branch.kinds.without_null() != Kinds::NONE));
        }
        Some(found)
    }

    /// A group that only puts rules on the fields that an object lists leaves it one struct.
    fn gives_shape(&self, view: &View<'a>, group: Group<'a>) -> bool {
        let known = view.listed_keys();
        let adds_fields = |schema: &Schema| lists_other_keys(schema, &known);
        known.is_empty()
            || view::in_place(&self.schemas, group.branches.iter().collect()).into_iter().any(adds_fields)
    }

    fn form(&mut self, whole: &View<'a>, form: &Form<'a>, slot: Option<ItemId>) -> Ty {
        match form {
            Form::Reference(_, id) => self.reference(*id),
            Form::Custom(_, ty) => ty.clone(),
            Form::Array(view) => self.array(view, slot),
            Form::Object(view) => self.object(view, slot),
            Form::String(views) => self.string(whole, views, slot),
            Form::Number(views) => scalar::number(views, &self.schemas.catalog.rust),
            Form::Boolean => Ty::Bool,
        }
    }

    fn variants(&mut self, whole: &View<'a>, forms: &[Form<'a>]) -> Vec<Variant<'a>> {
        let objects: Vec<&View<'a>> =
            forms.iter().filter_map(Form::view).filter(|view| view.kinds.meets(Kinds::OBJECT)).collect();
        let tags = self.tags(&objects);
        let mut labels = tags.clone().unwrap_or_default().into_iter();
        let mut own_keys = own_required_keys(&objects).into_iter();

        let mut seen = HashSet::new();
        let mut variants = Vec::new();
        for form in forms {
            let ty = self.form(whole, form, None);
            let is_object = form.view().is_some_and(|view| view.kinds.meets(Kinds::OBJECT));
            let (tag, own_key) =
                if is_object { (labels.next(), own_keys.next().flatten()) } else { (None, None) };
            let branch = form.view().and_then(View::branch);
            let label = tag.unwrap_or_else(|| self.label(form, &ty, branch, own_key));
            if seen.insert(ty.clone()) {
                let doc = branch.and_then(|branch| View::new(&self.schemas, &[branch]).doc());
                variants.push(Variant { label, ty, doc });
            }
        }

        let other = Ty::Map(Ty::Any.into());
        if tags.is_none() && self.can_mix(&objects) && !seen.contains(&other) {
            let doc = Some("An object with the fields of several variants.");
            variants.push(Variant { label: "Mixed", ty: other, doc });
        }
        variants
    }

    fn label(
        &self,
        form: &Form<'a>,
        ty: &Ty,
        branch: Option<&'a Schema>,
        own_key: Option<&'a str>,
    ) -> &'a str {
        let title = branch.and_then(|branch| branch.text("title")).map(|title| title.source.as_str());
        match (form, title.filter(|title| title.chars().count() <= MAX_LABEL)) {
            (Form::Reference(_, id), _) => &self.schemas.catalog.type_def(*id).name,
            (_, Some(title)) => title,
            (Form::Custom(view, _), _) => {
                view.values("format").find_map(|name| name.as_str()).unwrap_or("Custom")
            }
            (Form::Array(_), _) if matches!(ty, Ty::List(_)) => "List",
            (Form::Array(_), _) => "Tuple",
            (Form::Object(_), _) if matches!(ty, Ty::Map(_)) => "Map",
            (Form::Object(_), _) => own_key.unwrap_or("Object"),
            (Form::String(_), _) if *ty == Ty::String => "String",
            (Form::String(_), _) => "Keyword",
            (Form::Number(_), _) if matches!(ty, Ty::Integer(_)) => "Integer",
            (Form::Number(_), _) => "Number",
            (Form::Boolean, _) => "Boolean",
        }
    }

    /// Each object's value of a key that tells them all apart, if there is such a key.
    fn tags(&self, objects: &[&View<'a>]) -> Option<Vec<&'a str>> {
        let tags_of = |view: &&View<'a>| -> Vec<(&'a str, &'a str)> {
            let tag = |property: object::Property<'a>| {
                Some((property.key, View::new(&self.schemas, &property.schemas).sole_string()?))
            };
            object::properties(view).into_iter().filter_map(tag).collect()
        };
        let all: Vec<_> = objects.iter().map(tags_of).collect();
        all.first()?.iter().find_map(|(key, _)| {
            let value = |tags: &Vec<(&str, &'a str)>| Some(tags.iter().find(|tag| tag.0 == *key)?.1);
            let values: Vec<&str> = all.iter().map(value).collect::<Option<_>>()?;
            // Of branches that do not require the tag, a value could fit several.
            let lax = objects
                .iter()
                .filter(|view| !view.schemas().flat_map(Schema::required).any(|name| name == *key));
            let are_distinct = values.iter().collect::<HashSet<_>>().len() == values.len();
            (are_distinct && !self.can_mix(&lax.copied().collect::<Vec<_>>())).then_some(values)
        })
    }

    /// Whether a valid object can have fields of two branches, so that neither's struct holds it.
    fn can_mix(&self, objects: &[&View<'a>]) -> bool {
        let mixes = |view: &&&View<'a>| {
            view.decided.iter().any(|group| group.overlaps)
                && view.openness(&self.schemas) == Openness::Closed
        };
        objects.iter().filter(mixes).count() > 1
    }
}

/// For each of several objects, a key that it alone requires.
fn own_required_keys<'a>(objects: &[&View<'a>]) -> Vec<Option<&'a str>> {
    let required = |view: &View<'a>| view.schemas().flat_map(Schema::required).collect::<Vec<_>>();
    let mut counts: HashMap<&str, usize> = HashMap::new();
    for key in objects.iter().flat_map(|view| required(view)) {
        *counts.entry(key).or_default() += 1;
    }
    let own = |view: &&View<'a>| required(view).into_iter().find(|key| objects.len() > 1 && counts[key] == 1);
    objects.iter().map(own).collect()
}
