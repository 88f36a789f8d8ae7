<?php

declare(strict_types=1);

namespace QueenMonitor\Http\Dashboard;

use Illuminate\Contracts\Routing\UrlGenerator;
use Illuminate\Http\Request;
use Illuminate\Routing\Route;
use Illuminate\Support\Arr;
use Illuminate\Support\Carbon;
use QueenMonitor\Native\Answers\Link;
use QueenMonitor\Native\Times;
use QueenMonitor\Wording\LocalTime;

/** The URL, which holds the whole view: what it asks for, and links to other views. */
final class Address
{
    public const WINDOWS = [
        '1h' => 'hour',
        '6h' => '6 hours',
        '24h' => '24 hours',
        '7d' => '7 days',
        '30d' => '30 days',
    ];

    /** What says which time a page is of. */
    public const TIME = ['window', 'since', 'until'];

    /** @var array<array-key, string> */
    private array $query = [];

    private readonly string $prefix;

    /** This page's path within the dashboard. */
    private readonly string $page;

    public function __construct(
        Request $request,
        Route $route,
        private readonly UrlGenerator $urls,
    ) {
        // Laravel's copy of the query is trimmed, and a queue or a tag must match exactly.
        $query = [];
        parse_str((string) $request->server->get('QUERY_STRING'), $query);
        foreach (array_filter($query, is_string(...)) as $name => $value) {
            $this->query[$name] = mb_scrub($value, 'UTF-8');
        }

        $this->prefix = trim((string) $route->getPrefix(), '/');
        $this->page = trim(substr(trim($route->uri(), '/'), strlen($this->prefix)), '/');
    }

    public function get(string $name): ?string
    {
        $value = $this->query[$name] ?? '';

        return $value === '' ? null : $value;
    }

    /** @return array<array-key, string> All of the query that is not empty. */
    public function given(): array
    {
        return array_filter($this->query, static fn(string $value): bool => $value !== '');
    }

    public function window(): string
    {
        return $this->askedWindow() ?? '1h';
    }

    public function hasWindow(): bool
    {
        return self::pageAt($this->page)->hasWindow;
    }

    public function hasUnknownWindow(): bool
    {
        return $this->askedWindow() === null;
    }

    public function hasRange(): bool
    {
        return $this->range() !== [];
    }

    /** Whether the page goes by the range. The others only pass it on. */
    public function takesRange(): bool
    {
        return $this->hasWindow() || in_array('since', self::pageAt($this->page)->listQuery, true);
    }

    /**
     * Another page, in the same window or range.
     *
     * @param array<string, string|int|null> $query
     */
    public function to(string $page, array $query = []): string
    {
        $carried = str_starts_with($page, "{$this->section()}/") ? $this->listQuery() : [];
        // A range that came along unseen must never choose the jobs of an action.
        $isGiven = Arr::hasAny($query, self::TIME) || str_starts_with($page, 'failed/');
        $time = ['window' => $this->window() === '1h' ? null : $this->window(), ...($isGiven ? [] : $this->range())];

        return $this->link($page, $query + $carried + $time);
    }

    /**
     * Another page, for the time of an incident that has ended, and a little around it.
     *
     * @param array<array-key, string|null> $query
     */
    public function during(string $page, array $query, int $since, int $until): string
    {
        $margin = max(300, intdiv($until - $since, 4));
        $time = static fn(int $at): string => LocalTime::format($at, 'Y-m-d H:i');

        return $this->link($page, [...$query, 'since' => $time($since - $margin), 'until' => $time($until + $margin)]);
    }

    /**
     * Another page, with nothing of this one's view.
     *
     * @param array<string, string|int|null> $query
     */
    public function plain(string $page, array $query): string
    {
        return $this->link($page, $query);
    }

    /**
     * The attempts behind a figure of this page's window.
     *
     * @param array<string, string|null> $filters
     */
    public function attempts(array $filters): string
    {
        return $this->link('history', [...$filters, ...($this->range() ?: ['within' => $this->window()])]);
    }

    /** A job's page, from which the way back leads to the search that found it. */
    public function job(string $id): string
    {
        return $this->to(
            (in_array($this->section(), ['history', 'tags'], true) ? $this->section() : 'failures') . '/job',
            ['id' => $id],
        );
    }

    /** Where a finding leads, in a window that reaches back to its start, or in its range if it has ended. */
    public function follow(Link $link, ?int $since, ?string $incident, ?int $endedAt = null): string
    {
        $age = $since === null ? 0 : Carbon::now()->getTimestamp() - $since;
        $page = PageList::pages()[$link->page] ?? new Page($link->page);
        if ($page->hasWindow && $since !== null && $endedAt !== null) {
            return $this->during($page->path, ['window' => null] + $link->query, $since, $endedAt);
        }
        $window = match (true) {
            !$page->hasWindow, $age < 3000 => null,
            $age < (5 * 3600) => '6h',
            $age < (23 * 3600) => '24h',
            $age < (6 * 86_400) => '7d',
            default => '30d',
        };

        return $this->link($page->path, [...$link->query, 'incident' => $incident, 'window' => $window]);
    }

    /** The list above this page, as it was left. */
    public function up(): string
    {
        return $this->to($this->section() === 'queue' ? 'queues' : $this->section(), $this->listQuery());
    }

    /**
     * This page with some of its query changed; null takes a part out.
     *
     * @param array<string, string|int|null> $changes
     */
    public function with(array $changes): string
    {
        return $this->link($this->page, array_replace($this->query, ['page' => null], $changes));
    }

    /** This page for one queue, or for all. The list above it keeps its own filter. */
    public function onQueue(?string $queue): string
    {
        return $this->with(['queue' => $queue, 'listed' => $this->query['listed'] ?? $this->get('queue') ?? '']);
    }

    /** Where a form on this page sends its fields. */
    public function here(): string
    {
        return $this->link($this->page, []);
    }

    public function asset(string $name): string
    {
        return $this->link("assets/{$name}", ['v' => Assets::version($name)]);
    }

    /** @return array<string, string> */
    private function range(): array
    {
        return array_filter(['since' => $this->get('since'), 'until' => $this->get('until')], is_string(...));
    }

    private function askedWindow(): ?string
    {
        return Times::windowOrNull($this->get('window') ?? '1h');
    }

    public function section(): string
    {
        return explode('/', $this->page)[0];
    }

    /** @return array<string, string> */
    private function listQuery(): array
    {
        // A queue that was chosen on a class's page is not the list's.
        $query = array_replace(
            $this->query,
            array_key_exists('listed', $this->query) ? ['queue' => $this->get('listed')] : [],
        );

        /** @var array<string, string> */
        return array_filter(Arr::only($query, self::pageAt($this->section())->listQuery), is_string(...));
    }

    private static function pageAt(string $path): Page
    {
        return array_column(PageList::pages(), null, 'path')[$path] ?? new Page($path);
    }

    /**
     * Without the scheme and host, which are wrong behind a proxy that the application does not trust.
     *
     * @param array<array-key, string|int|null> $query
     */
    private function link(string $page, array $query): string
    {
        $path = parse_url($this->urls->to(trim("{$this->prefix}/{$page}", '/')), PHP_URL_PATH);
        $encoded = http_build_query($query, '', '&', PHP_QUERY_RFC3986);

        return (is_string($path) ? $path : '/') . ($encoded === '' ? '' : "?{$encoded}");
    }
}
