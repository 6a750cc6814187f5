def test_a_file_that_would_be_garbled_is_skipped_with_its_reason(folder):
    folder.write("old/кэш.md", "# Ошибка кэша\n\nКлюч не учитывает язык.\n".encode("cp1251"))
    folder.write("old/menu.md", "# Menu\n\nCrème brûlée.\n".encode("cp1252"))
    assert "an encoding other than" in folder.run("import", "old").stdout
    assert [note.body[-13:] for note in folder.attic.notes().notes] == ["Crème brûlée."]
