def test_each_file_is_read_in_its_own_encoding(folder):
    folder.write("old/кэш.md", "# Ошибка кэша\n\nКлюч не учитывает язык.\n".encode("cp1251"))
    folder.write("old/menu.md", "# Menu\n\nCrème brûlée.\n".encode("cp1252"))
    folder.write("old/pool.md", "连接池".encode("gbk"))
    assert "encoding cannot be told" in folder.run("import", "old").stdout
    bodies = {note.body for note in folder.attic.notes().notes}
    assert bodies == {"Crème brûlée.", "Ключ не учитывает язык."}
