//! Implements a tool's `Handler` trait for the state that a function takes.

use proc_macro2::TokenStream;
use quote::{ToTokens, quote, quote_spanned};
use syn::parse::{ParseStream, Parser};
use syn::spanned::Spanned;
use syn::{Attribute, FnArg, GenericArgument, Path, PathArguments, ReturnType, Signature, Type, Visibility};

/// The impl that registers `function` as the handler of `tool`, or of the tool that its input names.
pub(crate) fn register(tool: TokenStream, function: TokenStream) -> syn::Result<TokenStream> {
    let signature = parse_signature.parse2(function)?;
    let types: Vec<&Type> = signature.inputs.iter().filter_map(argument_type).collect();
    let tool: Option<Path> =
        if tool.is_empty() { types.last().copied().and_then(module_of) } else { Some(syn::parse2(tool)?) };
    let misuse = |place: &dyn ToTokens, fault: &str| misuse(place, fault, tool.as_ref());

    if signature.asyncness.is_none() {
        return Err(misuse(&signature.fn_token, "a handler is an async function"));
    }
    let (&[call, input], 2) = (types.as_slice(), signature.inputs.len()) else {
        return Err(misuse(&signature, "a handler takes the call and the tool's input"));
    };
    let state = state_of(call).ok_or_else(|| misuse(call, "a handler first takes a `Call<State>`"))?;
    let Some(tool) = &tool else {
        let fault = "this type does not name a tool; write it as `tool::Input`, or name the tool's \
                     module in the attribute: `#[toolcat::handler(tool)]`";
        return Err(misuse(input, fault));
    };

    let name = &signature.ident;
    let output = match &signature.output {
        ReturnType::Default => quote!(()),
        ReturnType::Type(_, output) => output.to_token_stream(),
    };
    let (generics, _, bounds) = signature.generics.split_for_impl();
    // Of a wrong signature there is no adapter, so rustc reports that and nothing that follows from it.
    let adapter = quote_spanned!(name.span()=> <(#input, #output) as #tool::Signature<Self>>::Adapter);
    let header = quote_spanned!(name.span()=> impl #generics #tool::Handler for #state #bounds);
    Ok(quote! {
        #header {
            fn call(__call: ::toolcat::Call<Self>, __arguments: ::toolcat::Value) -> ::toolcat::HandlerFuture {
                <#adapter as ::toolcat::codec::Start<#input, #output>>::start(__call, __arguments, #name)
            }
        }
    })
}

/// Reads as far as the signature. The body is the bulk of the tokens, and is rustc's to judge.
fn parse_signature(input: ParseStream<'_>) -> syn::Result<Signature> {
    input.call(Attribute::parse_outer)?;
    input.parse::<Visibility>()?;
    let signature = input.parse()?;
    input.parse::<TokenStream>()?;
    Ok(signature)
}

fn argument_type(argument: &FnArg) -> Option<&Type> {
    match argument {
        FnArg::Typed(argument) => Some(&argument.ty),
        FnArg::Receiver(_) => None,
    }
}

fn path_of(ty: &Type) -> Option<&Path> {
    match ty {
        Type::Path(ty) if ty.qself.is_none() => Some(&ty.path),
        Type::Group(group) => path_of(&group.elem),
        _ => None,
    }
}

/// `a::b` of `a::b::Input`.
fn module_of(input: &Type) -> Option<Path> {
    let Path { leading_colon, segments } = path_of(input)?;
    let is_input = segments.len() > 1 && segments.last()?.ident == "Input";
    let segments = segments.iter().take(segments.len() - 1).cloned().collect();
    is_input.then_some(Path { leading_colon: *leading_colon, segments })
}

/// `S` of `Call<S>`.
fn state_of(call: &Type) -> Option<TokenStream> {
    let last = path_of(call)?.segments.last().filter(|last| last.ident == "Call")?;
    match &last.arguments {
        PathArguments::None => Some(quote_spanned!(call.span()=> ())),
        PathArguments::AngleBracketed(arguments) => match arguments.args.first()? {
            GenericArgument::Type(state) => Some(state.to_token_stream()),
            _ => None,
        },
        PathArguments::Parenthesized(_) => None,
    }
}

fn misuse(place: &dyn ToTokens, fault: &str, tool: Option<&Path>) -> syn::Error {
    let tool = tool.map_or("tool".to_owned(), |tool| tool.to_token_stream().to_string().replace(' ', ""));
    let signature = format!(
        "async fn handler(call: toolcat::Call<State>, input: {tool}::Input) -> Result<{tool}::Output, {tool}::Error>"
    );
    syn::Error::new_spanned(place, format!("{fault}\nits signature is: {signature}"))
}
