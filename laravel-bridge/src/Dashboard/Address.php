<?php

declare(strict_types=1);

namespace QueenMonitor\Dashboard;

use Illuminate\Http\Request;
use Illuminate\Routing\Route;
use QueenMonitor\Dashboard\Http\Assets;

/** The URL, which holds the whole view: what it asks for, and links to other views. */
final class Address
{
    public const WINDOWS = ['1h' => 'hour', '6h' => '6 hours', '24h' => '24 hours', '7d' => '7 days'];

    /** @var array<array-key, string> */
    private array $query = [];

    /** Links have no scheme or host, so they hold behind any proxy. */
    private readonly string $root;

    private readonly string $here;

    public function __construct(Request $request, Route $route)
    {
        // Laravel's copy of the query is trimmed, and a queue or a tag must match exactly.
        $query = [];
        parse_str((string) $request->server->get('QUERY_STRING'), $query);
        foreach (array_filter($query, is_string(...)) as $name => $value) {
            $this->query[$name] = mb_scrub($value, 'UTF-8');
        }

        $prefix = trim((string) $route->getPrefix(), '/');
        $this->root = rtrim("{$request->getBaseUrl()}/{$prefix}", '/');
        $this->here = "{$request->getBaseUrl()}/" . ltrim($request->path(), '/');
    }

    public function get(string $name): ?string
    {
        $value = $this->query[$name] ?? '';

        return $value === '' ? null : $value;
    }

    public function window(): string
    {
        return $this->hasUnknownWindow() ? '1h' : $this->askedWindow();
    }

    public function hasUnknownWindow(): bool
    {
        return !array_key_exists($this->askedWindow(), self::WINDOWS);
    }

    public function windowInWords(): string
    {
        return 'the last ' . self::WINDOWS[$this->window()];
    }

    /**
     * Another page, in the same window.
     *
     * @param array<string, string|int|null> $query
     */
    public function to(string $page, array $query = []): string
    {
        $window = $this->window() === '1h' ? null : $this->window();

        return self::join(rtrim("{$this->root}/{$page}", '/'), $query + ['window' => $window]);
    }

    /**
     * This page with some of its query changed; null takes a part out.
     *
     * @param array<string, string|int|null> $changes
     */
    public function with(array $changes): string
    {
        return self::join($this->here, array_replace($this->query, ['page' => null], $changes));
    }

    /** Where a form on this page sends its fields. */
    public function here(): string
    {
        return $this->here;
    }

    public function asset(string $name): string
    {
        return self::join("{$this->root}/assets/{$name}", ['v' => Assets::version($name)]);
    }

    private function askedWindow(): string
    {
        return strtolower(trim($this->get('window') ?? '1h'));
    }

    /** @param array<array-key, string|int|null> $query */
    private static function join(string $path, array $query): string
    {
        $encoded = http_build_query($query, '', '&', PHP_QUERY_RFC3986);

        return ($path === '' ? '/' : $path) . ($encoded === '' ? '' : "?{$encoded}");
    }
}
