from recruiter.export.name_parts import split

SURE = {
    "Maren Okafor": ("Maren", "Okafor"),
    "Okafor, Maren": ("Maren", "Okafor"),
    "García López, María José": ("María José", "García López"),
    "Ludwig van der Berg": ("Ludwig", "van der Berg"),
    "Jean-Luc DE LA TOUR": ("Jean-Luc", "DE LA TOUR"),
    "JOHN Q. SMITH": ("JOHN Q.", "SMITH"),
    "AJ Patel": ("AJ", "Patel"),
    "Dr. Jane Doe, PhD": ("Jane", "Doe"),
    "Jane Doe MBA": ("Jane", "Doe"),
    "Prince Adeyemi": ("Prince", "Adeyemi"),
    "Judge Smith": ("Judge", "Smith"),
    "Anh DO": ("Anh", "DO"),
    "Jack Ma": ("Jack", "Ma"),
    "Xiaoming Wang": ("Xiaoming", "Wang"),
    "Ahmad bin Abdullah": ("Ahmad", "bin Abdullah"),
    "R. Venkataraman": ("R.", "Venkataraman"),
    "राहुल शर्मा": ("राहुल", "शर्मा"),
    "Иван Петров": ("Иван", "Петров"),
    "Сидоров Иван Петрович": ("Иван Петрович", "Сидоров"),
    "王小明": ("小明", "王"),
    "山田 太郎": ("太郎", "山田"),
    "김민준": ("민준", "김"),
    "ジョン・スミス": ("ジョン", "スミス"),
    "Sukarno": ("Sukarno", ""),
    "Dr.": ("Dr.", ""),
    "...": ("...", ""),
}
GUESSED = {
    "Mary Jane Watson": ("Mary Jane", "Watson"),
    "Md. Rahim Uddin": ("Md. Rahim", "Uddin"),
    "María José García López": ("María José", "García López"),
    "Ana Pérez Galindo": ("Ana", "Pérez Galindo"),
    "DUPONT Jean Pierre": ("Jean Pierre", "DUPONT"),
    "Jean DUPONT MARTIN": ("Jean", "DUPONT MARTIN"),
    "LI Wei": ("Wei", "LI"),
    "Wang Xiaoming": ("Xiaoming", "Wang"),
    "Nguyễn Văn An": ("Văn An", "Nguyễn"),
    "Đặng Thu Hà": ("Thu Hà", "Đặng"),
    "Kovács János": ("János", "Kovács"),
    "Петрова Ирина": ("Ирина", "Петрова"),
    "محمد عبد الله": ("محمد", "عبد الله"),
    "高橋一郎": ("一郎", "高橋"),
    "欧阳修文": ("修文", "欧阳"),
}


def test_a_name_divides_as_its_bearer_would_and_a_guess_says_so():
    expected = {name: (*parts, name in GUESSED) for name, parts in (SURE | GUESSED).items()}
    assert {name: tuple(split(name)) for name in expected} == expected
