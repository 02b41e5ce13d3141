//! XML as a flat list of elements, without their namespaces.

use quick_xml::Reader;
use quick_xml::events::Event;

use super::envelope::{Fault, Line};

pub(super) struct Element {
    pub line: usize,
    pub name: String,
    pub text: String,
    attributes: Vec<(String, String)>,
    /// How many of the elements after it are inside it.
    inner: usize,
}

impl Element {
    pub fn attribute(&self, name: &str) -> Option<&str> {
        self.attributes.iter().find(|(key, _)| key == name).map(|(_, value)| value.trim())
    }
}

/// Each element of that name, with those inside it.
pub(super) fn each<'a>(elements: &'a [Element], name: &'a str) -> impl Iterator<Item = (&'a Element, &'a [Element])> {
    let named = elements.iter().enumerate().filter(move |(_, element)| element.name == name);
    named.map(|(place, element)| (element, elements.get(place + 1..place + 1 + element.inner).unwrap_or_default()))
}

/// The first that is not empty.
pub(super) fn text<'a>(elements: &'a [Element], name: &'a str) -> Option<&'a str> {
    each(elements, name).map(|(element, _)| element.text.as_str()).find(|text| !text.is_empty())
}

pub(super) fn read(lines: &[Line]) -> Result<Vec<Element>, Fault> {
    let source = lines.iter().map(|(_, words)| words.join(" ")).collect::<Vec<_>>().join("\n");
    let ends = Vec::from_iter(source.match_indices('\n').map(|(place, _)| place as u64));
    let line_at = |place: u64| lines.get(ends.partition_point(|end| *end < place)).map_or(1, |(line, _)| *line);
    let local = |name: &str| name.rsplit(':').next().unwrap_or(name).to_owned();
    let broken = |line, what: &dyn std::fmt::Display| {
        (line, format!("is not well-formed XML ({what}); send the whole document"))
    };
    let mut reader = Reader::from_str(&source);
    // The start of a wrapper may have been on an earlier line.
    reader.config_mut().allow_unmatched_ends = true;
    reader.config_mut().expand_empty_elements = true;
    let (mut elements, mut open) = (Vec::<Element>::new(), Vec::new());
    loop {
        let event = reader.read_event();
        let line = line_at(reader.buffer_position());
        match event.map_err(|error| broken(line, &error))? {
            Event::Start(tag) => {
                let attributes = tag.attributes().map(|attribute| {
                    attribute
                        .map(|it| (local(it.key.as_ref()), it.value.into_owned()))
                        .map_err(|error| broken(line, &error))
                });
                let attributes = attributes.collect::<Result<_, _>>()?;
                open.push(elements.len());
                elements.push(Element {
                    line,
                    name: local(tag.name().as_ref()),
                    text: String::new(),
                    attributes,
                    inner: 0,
                });
            }
            Event::Text(text) => open.last().into_iter().for_each(|place| elements[*place].text.push_str(text.trim())),
            Event::CData(text) => open.last().into_iter().for_each(|place| elements[*place].text.push_str(text.trim())),
            Event::End(_) => {
                open.pop().into_iter().for_each(|place| elements[place].inner = elements.len() - place - 1)
            }
            Event::Eof if open.is_empty() => return Ok(elements),
            Event::Eof => return Err(broken(line, &"it ends too soon")),
            _ => {}
        }
    }
}
