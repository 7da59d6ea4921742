<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xml:lang="{{ site.language }}">
<id>{{ site.url }}</id>
<title>{{ site.title }}</title>
{% if site.description %}<subtitle>{{ site.description }}</subtitle>{% endif %}
<link href="{{ site.url }}"/>
<link rel="self" href="{{ link('feed.xml') }}"/>
{# The time of the build would make every build differ. #}
<updated>{{ pages[0].date }}</updated>
<author><name>{{ site.author or site.title }}</name></author>
{% for page in pages %}
<entry>
<id>{{ link(page.address) }}</id>
<title>{{ page.title }}</title>
<link href="{{ link(page.address) }}"/>
<published>{{ page.date }}</published>
<updated>{{ page.date }}</updated>
{% if page.author %}<author><name>{{ page.author }}</name></author>{% endif %}
{% for tag in page.tags %}<category term="{{ tag.name }}"/>{% endfor %}
<summary>{{ page.description or page.title }}</summary>
</entry>
{% endfor %}
</feed>
