use proc_macro::TokenStream;

#[proc_macro]
pub fn seed(_: TokenStream) -> TokenStream {
    "17".parse().unwrap()
}
