//! The names that every program has from std, without an import.

/// The macros in std's prelude.
const STD_MACROS: &str = "\
    assert assert_eq assert_ne cfg column compile_error concat dbg debug_assert debug_assert_eq \
    debug_assert_ne env eprint eprintln file format format_args include include_bytes \
    include_str line matches module_path option_env panic print println stringify thread_local \
    todo try unimplemented unreachable vec write writeln cfg_select is_x86_feature_detected";

pub(crate) fn is_std_macro(name: &str) -> bool {
    STD_MACROS.split(' ').any(|it| it == name)
}

/// The types, variants and traits in std's prelude.
pub(crate) const PRELUDE: &str = "\
    AsMut AsRef Box Clone Copy Default DoubleEndedIterator Drop Eq Err ExactSizeIterator Extend Fn \
    FnMut FnOnce From FromIterator Future Into IntoFuture IntoIterator Iterator None Ok Option Ord \
    PartialEq PartialOrd Result Send Sized Some String Sync ToOwned ToString TryFrom TryInto Unpin Vec";

pub(crate) fn is_in_prelude(name: &str) -> bool {
    name.contains(char::is_lowercase)
        && name.starts_with(char::is_uppercase)
        && PRELUDE.split(' ').any(|it| it == name)
}

pub(crate) fn is_primitive(name: &str) -> bool {
    let bits = name.strip_prefix(['u', 'i', 'f']);
    matches!(bits, Some("8" | "16" | "32" | "64" | "128" | "size"))
        || matches!(name, "bool" | "char" | "str")
}
