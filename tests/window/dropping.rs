//! A file manager's side of the XDND protocol, against the real window.

use x11rb::CURRENT_TIME;
use x11rb::connection::Connection;
use x11rb::protocol::Event;
use x11rb::protocol::xproto::*;
use x11rb::wrapper::ConnectionExt as _;

use crate::desktop::{Desktop, wait_until};

#[test]
fn a_file_that_is_dropped_on_the_window_opens() -> anyhow::Result<()> {
    let mut desktop = Desktop::new("us");
    desktop.open(&[]);
    drop_a_game_on(&desktop)
}

/// Waits until it has opened.
pub fn drop_a_game_on(desktop: &Desktop) -> anyhow::Result<()> {
    desktop.folder.copy("examples/tiles/tiles.tap", "El camión.tap");
    let target: Window = desktop.to_window(&[]).trim().parse()?;
    let (x, screen) = x11rb::connect(Some(&desktop.display))?;
    let atom = |name: &str| x.intern_atom(false, name.as_bytes()).unwrap().reply().unwrap().atom;
    let aware = x.get_property(false, target, atom("XdndAware"), AtomEnum::ATOM, 0, 1)?.reply()?;
    assert_eq!(aware.value_len, 1);

    let (source, root) = (x.generate_id()?, x.setup().roots[screen].root);
    x.create_window(
        0,
        source,
        root,
        0,
        0,
        1,
        1,
        0,
        WindowClass::INPUT_ONLY,
        0,
        &Default::default(),
    )?;
    x.set_selection_owner(source, atom("XdndSelection"), CURRENT_TIME)?;
    let send = |name, [a, b, c, d]: [u32; 4]| {
        let message = ClientMessageEvent::new(32, target, atom(name), [source, a, b, c, d]);
        x.send_event(false, target, EventMask::NO_EVENT, message).unwrap().check().unwrap();
    };
    let list = format!("file://{}El%20cami%C3%B3n.tap\r\n", desktop.folder.path("").display());
    // A window may ask for the list at any time.
    let is_accepted = |name| {
        let mut answer = None;
        wait_until(name, || {
            match x.poll_for_event().unwrap() {
                Some(Event::SelectionRequest(asked)) => give(&x, asked, &list).unwrap(),
                Some(Event::ClientMessage(message)) => answer = Some(message),
                _ => {}
            }
            answer.is_some()
        });
        answer.is_some_and(|it| it.type_ == atom(name) && it.data.as_data32()[1] == 1)
    };

    send("XdndEnter", [5 << 24, atom("text/uri-list"), 0, 0]);
    send("XdndPosition", [0, 400 << 16 | 400, CURRENT_TIME, atom("XdndActionCopy")]);
    assert!(is_accepted("XdndStatus"));
    send("XdndDrop", [0, CURRENT_TIME, 0, 0]);
    assert!(is_accepted("XdndFinished"));
    desktop.wait_for_title("^El cami");
    Ok(())
}

fn give(x: &impl Connection, asked: SelectionRequestEvent, list: &str) -> anyhow::Result<()> {
    let SelectionRequestEvent { time, requestor, selection, target, property, .. } = asked;
    x.change_property8(PropMode::REPLACE, requestor, property, target, list.as_bytes())?;
    let (response_type, sequence) = (SELECTION_NOTIFY_EVENT, 0);
    let given = SelectionNotifyEvent {
        response_type,
        sequence,
        time,
        requestor,
        selection,
        target,
        property,
    };
    Ok(x.send_event(false, requestor, EventMask::NO_EVENT, given)?.check()?)
}
