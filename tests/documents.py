"""Small PDF and Word files, written out by hand."""

import io
import zipfile

PICTURE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /CS /G /BPC 8 /F /AHx ID 80> EI Q\n"


def put(text, x=72, y=120, size=10, font="Plain", turned=False):
    """Drawing commands for lines in a fixed-width font, `y` points from the top of the page."""
    commands = []
    for number, line in enumerate(text.split("\n")):
        matrix = f"{'0 1 -1 0' if turned else '1 0 0 1'} {x} {792 - y - 1.2 * size * number}"
        commands.append(f"BT /{font} {size} Tf {matrix} Tm <{line.encode('cp1252').hex()}> Tj ET\n")
    return "".join(commands)


def pdf(*pages, trailer="", page_extra=""):
    """A file with one page for each string of drawing commands."""
    font = "<</Type/Font/Subtype/Type1/BaseFont/{}/Encoding/WinAnsiEncoding>>".format
    unmapped = (
        "<</Type/Font/Subtype/Type0/BaseFont/X/Encoding/Identity-H/DescendantFonts[<</Type/Font"
        "/Subtype/CIDFontType2/BaseFont/X>>]>>"
    )
    fonts = f"/Plain {font('Courier')}/Bold {font('Courier-Bold')}/Unmapped {unmapped}"
    kids = " ".join(f"{3 + 2 * number} 0 R" for number in range(len(pages)))
    objects = ["<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>"]
    for page in pages:
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<</Font<<{fonts}>>>>"
            f"/Contents {len(objects) + 2} 0 R{page_extra}>>",
            f"<</Length {len(page)}>>\nstream\n{page}\nendstream",
        ]
    text, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(text):010} 00000 n \n"
        text += f"{number} 0 obj\n{body}\nendobj\n"
    end = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R{trailer}>>\nstartxref\n{len(text)}\n"
    return f"{text}{table}{end}%%EOF\n".encode()


def run(text):
    return f'<w:r><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*runs):
    return f"<w:p>{''.join(part if part.startswith('<') else run(part) for part in runs)}</w:p>"


def docx(body, footnotes=""):
    names = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in (("document", f"<w:body>{body}</w:body>"), ("footnotes", footnotes)):
            part = zipfile.ZipInfo(f"word/{name}.xml")
            archive.writestr(part, f"<w:{name} {names}>{content}</w:{name}>", zipfile.ZIP_DEFLATED)
    return data.getvalue()
