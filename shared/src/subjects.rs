//! One subject of the store or the service, with no state of its own.

/// Declares `$name`, which holds the methods of one subject and reaches all the rest through `$whole`.
#[macro_export]
macro_rules! subject {
    ($(#[$doc:meta])* $name:ident of $whole:ty) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        pub struct $name<'a>(&'a $whole);

        impl<'a> $name<'a> {
            pub fn of(whole: &'a $whole) -> Self {
                Self(whole)
            }
        }

        impl std::ops::Deref for $name<'_> {
            type Target = $whole;
            fn deref(&self) -> &$whole {
                self.0
            }
        }
    };
}
