"""Give a note another slug, or a tag another name."""

from __future__ import annotations

from attic.actions.organising.relinking import Relinker
from attic.actions.snooze import carry_over
from attic.errors import InvalidInput, NotFound
from attic.store.checks import check_text, refuse_conflicted
from attic.store.layout import Store
from attic.store.note import FORMERLY, Note
from attic.store.reading import find_key, read_notes
from attic.store.transaction import Change, writing
from attic.text.markdown.links import link_slug
from attic.text.markdown.rewriting import Link
from attic.text.naming import clean_tag


def rename(store: Store, name: str, new: str, *, force: bool = False) -> list[Change]:
    """The note comes first, then those whose links followed it. Its old handle still resolves."""
    check_text({"slug": new}, force=force)
    if not (slug := link_slug(new)):
        raise InvalidInput(f"{new!r} has no letter or digit to make a slug of. Choose another.")
    with writing(store, "rename") as write:
        opened = write.open(name)
        refuse_conflicted(note := opened.note)
        if slug == note.slug:
            write.stage_bytes(opened, opened.data)
            return write.commit()
        if find_key(store, slug) not in (None, note.key):
            raise InvalidInput(
                f"attic:{slug} already leads to another note. Choose another name, or merge them."
            )

        def redirect(target: Note, link: Link) -> str | None:
            is_by_slug = link.name in (note.name, *note.former_slugs)
            return slug if target.key == note.key and is_by_slug else None

        former = [each for each in (*note.former_slugs, note.name) if each != slug]
        document = opened.document.with_values({FORMERLY: " ".join(former) or None})
        links = Relinker(write)
        renamed = links.stage(opened, document, redirect, f"{note.key.partition('/')[0]}/{slug}.md")
        links.stage_others(redirect, [note.key])
        changes = write.commit()
    carry_over(store, note.key, renamed.key)
    return changes


def rename_tag(store: Store, old: str, new: str) -> list[Change]:
    """In every note, the archive included. If `new` is in use, the two become one.

    The tags below it move with it.
    """
    check_text({"tag": new}, force=False)
    was, tag = clean_tag(old), clean_tag(new)
    if not tag or "," in new:
        raise InvalidInput(f"{new!r} is not one tag. Use letters, digits, emoji and - / + #.")

    def is_moved(each: str) -> bool:
        return f"{clean_tag(each)}/".startswith(f"{was}/")

    def renamed(each: str) -> str:
        if is_moved(each):
            return tag + clean_tag(each).removeprefix(was)
        return tag if clean_tag(each) == tag else each

    with writing(store, "tag") as write:
        notes = read_notes(store).notes
        if not (keys := [note.key for note in notes if any(map(is_moved, note.tags))]):
            from difflib import get_close_matches

            near = get_close_matches(was, {each for note in notes for each in note.tags}, n=2)
            guess = f" Did you mean {' or '.join(near)}?" if near else ""
            raise NotFound(f"No note has the tag {old!r}.{guess}")
        for opened in write.open_all(keys, adopt_hook=False):
            refuse_conflicted(opened.note)
            tags = map(renamed, opened.note.tags)
            write.stage(opened, opened.document.with_values({"tags": (*dict.fromkeys(tags),)}))
        return write.commit()
