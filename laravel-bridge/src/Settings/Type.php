<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

/** What a setting holds, and how to read it from what people type. */
enum Type
{
    case Flag;
    case Number;
    /** A number that "off" also sets to 0. */
    case Limit;
    /** A limit of up to 100, with or without its sign. */
    case Percent;
    /** A percentage that may pass 100. */
    case Growth;
    /** Times a second. */
    case Rate;
    /** A name or a path. An address, pasted by mistake, would be stored and shown with whatever it holds. */
    case Text;
    /** `MailRoute` judges them one by one. */
    case Addresses;
    /** Text that is never shown: a token, or an address that may hold one. */
    case Hidden;
    case Release;
    /** `QueuePatterns` judges them one by one. */
    case Patterns;
    /** `Sampling` judges them one by one. */
    case Sampling;

    /** `ContextTags` judges them one by one. */
    case ContextTags;
    /** The name of one, and not its address. */
    case Connection;
    /** At least one of the setting's unit. */
    case Duration;
    /** A duration of a second or more, which "off" also sets to 0. */
    case TimeLimit;
    case Megabytes;
    case Store;
    case Namespace;
    /** Laravel matches the host alone, so a scheme, port or path is dropped. */
    case Domain;
    /** Where a route is. Of a whole URL, the path is taken. */
    case Path;

    private const MEGABYTES = ['' => 1, 'm' => 1, 'mb' => 1, 'mib' => 1, 'g' => 1024, 'gb' => 1024, 'gib' => 1024];

    private const UNITS = [1 => 'seconds', 60 => 'minutes', 86_400 => 'days'];

    public function isDuration(): bool
    {
        return $this === self::Duration || $this === self::TimeLimit;
    }

    /**
     * Null if the text means nothing of this type. A duration is given in seconds.
     *
     * @param int $unit The seconds that a duration's number alone counts in.
     */
    public function parse(string $text, int $unit = 1): bool|int|float|string|null
    {
        $flag = filter_var($text, FILTER_VALIDATE_BOOL, FILTER_NULL_ON_FAILURE);

        return match ($this) {
            self::Flag => $flag,
            self::Number => preg_match('/^[+-]?\d{1,9}(\.0+)?$/', $text) === 1 ? max(0, (int) $text) : null,
            // A negative one would turn its alert off without a word.
            self::Limit => match (true) {
                $flag === false => 0,
                str_starts_with($text, '-') => null,
                default => self::Number->parse($text),
            },
            self::Percent => $flag === false ? 0 : self::percent($text),
            self::Growth => self::Limit->parse(rtrim($text, ' %')),
            self::Rate => (int) $text > 1000
                ? null
                : self::Limit->parse((string) preg_replace('~\s*(hz|(/|per )\s*s(ec(ond)?)?)$~i', '', $text)),
            self::Text => str_contains($text, '://') ? null : $text,
            self::Addresses, self::Hidden, self::Patterns, self::Sampling, self::ContextTags => $text,
            self::Connection => preg_match('~://|@|=~', $text) === 0 ? $text : null,
            self::Duration => self::seconds(Duration::seconds($text, $unit), atLeast: $unit),
            self::TimeLimit => self::seconds(Duration::seconds($text, $unit, mayBeOff: true), atLeast: 0),
            self::Megabytes => self::megabytes($text),
            // A shell command or a template that nothing filled in would be the same for every release.
            self::Release => strlen($text) <= 64 && preg_match('/\p{Cc}|`|\$[({A-Z]|\{\{|:\/\//u', $text) === 0
                ? $text
                : null,
            self::Store => in_array(strtolower($text), ['sqlite', 'queen', 'redis', 'database'], true)
                ? strtolower($text)
                : null,
            self::Namespace => preg_match('/^[a-z0-9][a-z0-9._-]{0,63}$/', $text) === 1 ? $text : null,
            self::Domain => parse_url(str_contains($text, '//') ? $text : "//{$text}", PHP_URL_HOST) ?: null,
            self::Path => str_contains($text, '://')
                ? (trim((string) parse_url($text, PHP_URL_PATH), '/') ?: null)
                : $text,
        };
    }

    public function expectation(int $unit = 1): string
    {
        return match ($this) {
            self::Flag => 'true or false',
            self::Number => 'a whole number',
            self::Limit => 'a whole number, or 0 for off',
            self::Percent => 'a percentage of up to 100, such as 2.5, or 0 for off',
            self::Growth => 'a whole percentage, or 0 for off',
            self::Rate => 'a whole number of samples a second, up to 1000',
            self::Text => 'a name or a path, not an address',
            self::Addresses, self::Hidden, self::Patterns, self::Sampling, self::ContextTags => 'text',
            self::Connection => "the name of one of the application's connections, not an address",
            self::Duration => 'a number of '
                . self::UNITS[$unit]
                . ', 1 or more, or a duration such as 36h or "2 weeks"',
            self::TimeLimit => 'a number of '
                . self::UNITS[$unit]
                . ', a duration such as 90s or "5 minutes", or 0 for off',
            self::Megabytes => 'a size such as 500 or 2GB',
            self::Release => 'one line of at most 64 bytes, with no address, variable or command left in it',
            self::Domain => 'a host name',
            self::Path => 'a path, such as ops/queues',
            self::Store => 'sqlite, queen, redis or database',
            self::Namespace => 'up to 64 lower-case letters, digits, dots, dashes and underscores',
        };
    }

    /** A part of a second would round to 0, which is off. */
    private static function seconds(?float $seconds, int $atLeast): ?int
    {
        return $seconds === null || $seconds < $atLeast || $seconds > 0 && $seconds < 1 ? null : (int) round($seconds);
    }

    private static function percent(string $text): ?float
    {
        $number = strtr(rtrim($text, ' %'), ',', '.');

        return preg_match('/^\+?(\d+\.?\d*|\.\d+)$/', $number) === 1 && (float) $number <= 100 ? (float) $number : null;
    }

    private static function megabytes(string $text): ?int
    {
        $parts = [];
        preg_match('/^(\d{1,7}(?:\.\d+)?) ?([a-z]*)$/', strtolower($text), $parts);
        $amount = (float) ($parts[1] ?? 0) * (self::MEGABYTES[$parts[2] ?? ''] ?? 0);

        return $amount >= 1 ? (int) $amount : null;
    }
}
