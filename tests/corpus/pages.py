"""One page of a manual in each kind of markup, and the prose that all of them hold."""

PROSE = [
    "Feeding owls",
    "An owl eats mice & voles, and calls hunt at dusk.",
    "Keep the well-fed birds apart, as the warden says.",
    "fresh water",
    "clean straw",
    "Bird",
    "Food",
    "barn owl",
    "small rodents",
    "Never wake them:",
]

HTML = """<!DOCTYPE html><html><head><title>Aviary</title><style>p { color: red }</style></head><body>
<header><h1>The aviary site</h1></header><nav><p>You are here</p></nav>
<div class="page toc">On this page</div>
<h2>Feeding owls<a class="headerlink" href="#a">#</a></h2>
<ul><li><a href="#b">1. Water</a></li><li><a href="#c">2. Straw</a></li></ul>
<p>An <b>owl</b> eats mice &amp; voles,<sup><a href="#n">1</a></sup>

and calls <code>hunt(prey, 2)</code> at&nbsp;dusk.<br><br>Keep the well-
fed birds apart, as <a href="w.html">the war<!-- x -->den</a> says.<script>let a = "<p>";</script>
<ul><li>fresh water<li>clean straw</ul>
<table><tr><th>Bird<th>Food<tr><td>barn owl<td>small rodents</table>
<div>Never wake them:<pre>while owl.asleep: wait</pre></div><p hidden>Thanks for voting</p>
<footer>All rights reserved</footer></body></html>"""

MARKDOWN = """---
title: Aviary
---
import Tabs from '@theme/Tabs';

# Feeding owls {#feeding}

- [Water](#water)
- [Straw](#straw)

An **owl** eats mice &amp; voles,[^1]
and calls {func}`hunt(prey, 2)` at _dusk_. ![An owl](owl.png)

!!! note "Careful"

    Keep the well-
    fed birds apart, as [the warden][w] says.{{< icon bird >}}

:::tip
1. fresh water
2. clean straw
:::

| Bird | Food |
|:-----|------|
| barn owl | small rodents |

Never wake them: <!-- a remark -->

```python
while owl.asleep: wait
```

    indented = code

[w]: warden.html
[^1]: 1984
"""

RST = r""".. _feeding:

============
Feeding owls
============

:author: Nobody

.. toctree::
   :maxdepth: 2

   water

.. |prey| replace:: *mice*
.. A remark
   on two lines.

.. function:: hunt(prey, n)
              hunt(prey)
   :noindex:

   An **owl** eats |prey| & voles\ [#]_,
   and calls :py:func:`~birds.owl.hunt` at dusk_.

.. note:: Keep the well-
   fed birds apart, as `the warden <warden.html>`_ says.

* fresh ``water``
* clean
  straw

+----------+---------+
| Bird     | Food    |
+==========+=========+
| barn owl | small   |
|          | rodents |
+----------+---------+

Never wake them::

   while owl.asleep: wait

>>> owl.asleep
True

.. code-block:: python

   indented = code
"""


def pdf(pages):
    """A PDF with these lines on each page."""
    kids = " ".join(f"{4 + 2 * page} 0 R" for page in range(len(pages)))
    objects = [
        "<</Type/Catalog/Pages 2 0 R>>",
        f"<</Type/Pages/Kids[{kids}]/Count {len(pages)}>>",
        "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>",
    ]
    for lines in pages:
        text = "BT /F 10 Tf 12 TL 50 750 Td " + " ".join(f"({line}) Tj T*" for line in lines) + " ET"
        resources = f"/Resources<</Font<</F 3 0 R>>>>/Contents {len(objects) + 2} 0 R"
        objects.append(f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 600 800]{resources}>>")
        objects.append(f"<</Length {len(text)}>>\nstream\n{text}\nendstream")
    file, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(file):010} 00000 n \n"
        file += f"{number} 0 obj\n{content}\nendobj\n"
    trailer = f"trailer\n<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(file)}\n%%EOF"
    return (file + table + trailer).encode()
