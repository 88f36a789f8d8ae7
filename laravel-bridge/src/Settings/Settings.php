<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

use Illuminate\Contracts\Config\Repository;
use Illuminate\Support\Str;
use QueenMonitor\Text\Mask;
use QueenMonitor\Text\PlainText;

/** The package's config as people type it. A value that means nothing takes its default and is listed as a problem. */
final class Settings
{
    /** These choose the store. Their defaults would send the counts to another one, so they have none to fall back on. */
    private const STORE_KEYS = [
        'store',
        'redis.connection',
        'database.connection',
        'queen.connection',
        'queen.namespace',
    ];

    private const NONE_IF_FALSE = [
        Type::Text,
        Type::Addresses,
        Type::Connection,
        Type::Hidden,
        Type::Release,
        Type::Patterns,
        Type::Domain,
        Type::Path,
    ];

    public function __construct(
        private readonly Repository $config,
        private readonly bool $isUnderUnitTests = false,
    ) {}

    public function bool(string $key): bool
    {
        return $this->value($key) === true;
    }

    /** A duration is given in the whole units that its key names, such as days. */
    public function int(string $key): int
    {
        return intdiv((int) $this->value($key), Schema::UNITS[$key] ?? 1);
    }

    /** Null if it is not set, and has no default. */
    public function number(string $key): ?float
    {
        $value = $this->value($key);

        return $value === null ? null : (float) $value;
    }

    public function seconds(string $key): int
    {
        return (int) $this->value($key);
    }

    public function string(string $key): ?string
    {
        $value = $this->value($key);

        return $value === null ? null : (string) $value;
    }

    public function queueGroups(): QueuePatterns
    {
        return new QueuePatterns(
            (string) $this->string('queue_groups'),
            array_keys((array) $this->config->get('queue.connections')),
        );
    }

    public function sampling(): Sampling
    {
        return new Sampling($this->raw('history.sample'));
    }

    public function contextTags(): ContextTags
    {
        return new ContextTags($this->raw('tags.context'));
    }

    /** For use where counting is off. */
    public function whyNotCounting(): string
    {
        return match (true) {
            $this->isUnderUnitTests => 'APP_ENV is testing and QUEEN_JOB_METRICS is not true',
            self::typed($this->config->get('queen-monitor.counting')) === ''
                => 'job_metrics.enabled is false in config/queen.php',
            default => 'QUEEN_JOB_METRICS is false',
        };
    }

    /** As configured here or, failing that, in config/queen.php. */
    public function raw(string $key): mixed
    {
        $official = $key === 'waits' ? 'waits' : Schema::SETTINGS[$key][3] ?? null;
        $isUnset = $official !== null && self::typed($this->config->get("queen-monitor.{$key}")) === '';

        return $this->config->get($isUnset ? "queen.{$official}" : "queen-monitor.{$key}");
    }

    /** @return list<string> One sentence for each setting that is being ignored: of all, or of the keys that begin so. */
    public function problems(string ...$prefixes): array
    {
        $problems = [];
        foreach (Schema::SETTINGS as $key => [$variable, $type]) {
            $text = self::typed($this->raw($key));
            $isAsked = $prefixes === [] || Str::startsWith($key, $prefixes);
            $unit = Schema::UNITS[$key] ?? 1;
            if ($isAsked && $text !== '' && $type->parse($text, $unit) === null && !$this->isUnread($key)) {
                $default = $this->defaultOf($key);
                $instead = match (true) {
                    in_array($key, self::STORE_KEYS, true) => 'What needs it waits in the spool until it is corrected.',
                    $default === null => 'It is ignored.',
                    default => 'Using ' . self::typed($default) . '.',
                };
                $problems[] =
                    "{$variable} is " . self::quoted($text) . ", but must be {$type->expectation($unit)}. {$instead}";
            }
            [$entry, $refused] = match ($isAsked ? $type : null) {
                Type::Patterns => ['a pattern', $this->queueGroups()->refused],
                Type::Sampling => ['an entry', $this->sampling()->refused],
                Type::ContextTags => ['an entry', $this->contextTags()->refused],
                default => ['', []],
            };
            foreach ($refused as [$typed, $expectation]) {
                $problems[] =
                    "{$variable} has " . self::quoted($typed) . ", but {$entry} must be {$expectation}. It is ignored.";
            }
        }

        return $problems;
    }

    /** @return array<string, string> By variable, with secrets left out. */
    public function inForce(): array
    {
        $settings = [];
        foreach (Schema::SETTINGS as $key => [$variable, $type]) {
            $text = self::typed(match ($type) {
                Type::Patterns => $this->queueGroups()->valid,
                Type::Sampling => $this->sampling()->entries(),
                Type::Duration, Type::TimeLimit => $this->isUnread($key)
                    ? $this->raw($key)
                    : round($this->seconds($key) / (Schema::UNITS[$key] ?? 1), 2),
                default => $this->value($key),
            });
            $settings[$variable] = match (true) {
                $text === '' => '(not set)',
                $type === Type::Hidden => '(set, hidden)',
                // A commit would pass for a token.
                $type === Type::Release => Mask::text($text),
                default => Mask::setting($text),
            };
        }

        return $settings;
    }

    /**
     * A list from an array or from text separated by commas.
     *
     * @return list<string>
     */
    public static function split(mixed $value): array
    {
        $items = array_map(self::typed(...), explode(',', self::typed($value)));

        return array_values(array_unique(array_filter($items, static fn(string $item): bool => $item !== '')));
    }

    /** Without the spaces and quotes that env files and container definitions leave around a value. */
    public static function typed(mixed $value): string
    {
        $text = match (true) {
            is_bool($value) => $value ? 'true' : 'false',
            is_array($value) => implode(',', array_map(self::typed(...), $value)),
            is_scalar($value) => Str::trim((string) $value),
            default => '',
        };

        return preg_match('/^(["\'])([^"\']*)\1$/', $text) === 1 ? Str::trim(substr($text, 1, -1)) : $text;
    }

    /** Whether it is a duration that only the extension can read, and that is missing or does not fit. Its default stands in. */
    private function isUnread(string $key): bool
    {
        $text = self::typed($this->raw($key));

        return Schema::SETTINGS[$key][1]->isDuration() && $text !== '' && !Duration::canRead($text);
    }

    private static function quoted(string $text): string
    {
        return '"' . Str::limit(PlainText::line(Mask::setting($text)), 40) . '"';
    }

    private function defaultOf(string $key): bool|int|string|null
    {
        // A test suite's failures would land in the developer's own store.
        return $key === 'counting' && $this->isUnderUnitTests ? false : Schema::SETTINGS[$key][2];
    }

    private function value(string $key): bool|int|float|string|null
    {
        [$type, $default] = [Schema::SETTINGS[$key][1], $this->defaultOf($key)];
        $text = self::typed($this->raw($key));
        // `QUEEN_NOTIFY_MAIL=false` is a way to say "none".
        $isUnset = $text === '' || $text === 'false' && in_array($type, self::NONE_IF_FALSE, true);

        $unit = Schema::UNITS[$key] ?? 1;

        return ($isUnset ? null : $type->parse($text, $unit)) ?? (is_int($default) ? $default * $unit : $default);
    }
}
