<?php

declare(strict_types=1);

namespace Tests\Dashboard;

use Closure;
use Dom\HTMLDocument;
use PHPUnit\Framework\Assert;

/** A browser without scripts: it keeps cookies and follows no redirect. */
final class Visitor
{
    public const JSON = ['Accept: application/json'];

    public int $status = 0;

    public string $body = '';

    /** By lower-case name. */
    public array $headers = [];

    private array $cookies = [];

    /** @param string|Closure $site An address, or what answers in place of `overHttp()`. */
    public function __construct(
        private string|Closure $site,
    ) {}

    public function get(string $path, array $headers = []): self
    {
        return $this->request('GET', $path, $headers, '');
    }

    public function post(string $path, array $fields, array $headers = []): self
    {
        return $this->request(
            'POST',
            $path,
            ['Content-Type: application/x-www-form-urlencoded', ...$headers],
            http_build_query($fields),
        );
    }

    /** Sends a form of the page with the values that it shows, or these, and follows the answer to its page. */
    public function submit(string $selector, array $typed = []): self
    {
        $form = $this->find($selector)[0] ?? Assert::fail("There is no form {$selector}.");
        foreach ($form->querySelectorAll('[name]') as $field) {
            $chosen = $field->querySelector('option[selected]') ?? $field->querySelector('option') ?? $field;
            $typed[$field->getAttribute('name')] ??= $chosen->getAttribute('value') ?? $chosen->textContent;
        }
        Assert::assertSame(303, $this->post($form->getAttribute('action'), $typed)->status);

        return $this->get($this->headers['location']);
    }

    public function cookie(): string
    {
        return implode('; ', $this->cookies);
    }

    /** The decoded body, which must be JSON. */
    public function json(): array
    {
        Assert::assertSame('application/json', $this->headers['content-type'], substr($this->body, 0, 300));

        return json_decode($this->body, true, flags: JSON_THROW_ON_ERROR);
    }

    /** The text of each element that matches. */
    public function texts(string $selector): array
    {
        return array_map(static fn($node) => trim(preg_replace(
            '/\s+/',
            ' ',
            $node->textContent,
        )), $this->find($selector));
    }

    public function text(string $selector): string
    {
        return implode(' ', $this->texts($selector));
    }

    public function attribute(string $selector, string $name): ?string
    {
        return ($this->find($selector)[0] ?? null)?->getAttribute($name);
    }

    private function find(string $selector): array
    {
        return iterator_to_array(HTMLDocument::createFromString($this->body, LIBXML_NOERROR)->querySelectorAll(
            $selector,
        ));
    }

    private function request(string $method, string $path, array $headers, string $content): self
    {
        $send = is_string($this->site) ? $this->overHttp(...) : $this->site;
        [$this->status, $lines, $this->body] = $send(
            $method,
            $path,
            [...$headers, "Cookie: {$this->cookie()}"],
            $content,
        );

        $this->headers = [];
        foreach ($lines as $line) {
            [$name, $value] = explode(':', $line, 2);
            $this->headers[strtolower($name)] = trim($value);
            if (strtolower($name) === 'set-cookie') {
                $this->cookies[strtok($value, '=')] = trim(strtok($value, ';'));
            }
        }

        return $this;
    }

    /** @return array{int, list<string>, string} The status, the header lines and the body. */
    private function overHttp(string $method, string $path, array $headers, string $content): array
    {
        $stream = fopen($this->site . $path, 'r', context: stream_context_create([
            'http' => [
                'method' => $method,
                'header' => $headers,
                'content' => $content,
                'follow_location' => 0,
                'ignore_errors' => true,
                'timeout' => 120,
            ],
        ]));
        $lines = stream_get_meta_data($stream)['wrapper_data'];

        return [(int) explode(' ', array_shift($lines))[1], $lines, stream_get_contents($stream)];
    }
}
