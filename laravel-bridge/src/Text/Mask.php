<?php

declare(strict_types=1);

namespace QueenMonitor\Text;

use QueenMonitor\Version\ExtensionVersion;

/** Passes text that is about to leave through the extension's masking step. */
final class Mask
{
    /** Without the extension nothing can tell a secret, so each word that could hold one is withheld whole. */
    private const SUSPECT_WORD = '~(?<![^\s"\'<>\[(])[^\s"\'<>\[(]*?(?:@|hook[^\s/<]*/|k_live_|(?:pass|pwd|secret|token|key)\w*=[^\s$.<])[^\s"<>]*~i';

    /** The same for what quotes a setting or a client: all past an address's host, and any word as long as a token. */
    private const SUSPECT_IN_QUOTE = '~^\w+://\K\S+$|://\K\S+@|://[^\s/]+/\K[^\s"\]]+|(?<![\w/\\\\])(?=\w*\d)\w{20,}~';

    /** Any text. Names, ids, paths and commands stay as they are. */
    public static function text(string $text): string
    {
        return self::byExtension($text, 'text') ?? self::withheld($text, self::SUSPECT_WORD);
    }

    /** A setting as it was typed, or a fault that may quote one. */
    public static function setting(string $text): string
    {
        return self::byExtension($text, 'setting') ?? self::withheld($text, self::SUSPECT_WORD, self::SUSPECT_IN_QUOTE);
    }

    /** The message of an exception that is not ours. It may quote a setting too. */
    public static function message(string $text): string
    {
        return self::setting(self::byExtension($text, 'message') ?? $text);
    }

    public static function html(string $page): string
    {
        return self::byExtension($page, 'html') ?? self::withheld($page, self::SUSPECT_WORD);
    }

    /** The value as JSON. */
    public static function json(mixed $value, int $flags = 0): string
    {
        $flags |= JSON_INVALID_UTF8_SUBSTITUTE | JSON_THROW_ON_ERROR;
        $json = (string) json_encode($value, $flags);

        return (
            self::byExtension($json, 'json')
            ?? (string) preg_replace_callback(
                '/"(?:[^"\\\\]++|\\\\.)*+"/',
                static fn(array $found): string => (string) json_encode(
                    self::text((string) json_decode($found[0])),
                    $flags,
                ),
                $json,
            )
        );
    }

    /** @param 'text'|'setting'|'message'|'json'|'html' $kind */
    private static function byExtension(string $text, string $kind): ?string
    {
        return ExtensionVersion::fits() ? \queen_monitor_mask($text, $kind) : null;
    }

    private static function withheld(string $text, string ...$patterns): string
    {
        return (string) preg_replace($patterns, '[hidden]', $text);
    }
}
