<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

/** Keys of Laravel's Context whose values become tags, as in "region,tenant=team_id". */
final readonly class ContextTags
{
    /** @var list<array{kind: string, key: string}> */
    public array $valid;

    /** @var list<array{string, string}> Each entry that is ignored, and what it must be. */
    public array $refused;

    /** @param mixed $setting Text, a list of its entries, or keys by kind. */
    public function __construct(mixed $setting)
    {
        [$valid, $refused] = [[], []];
        foreach (is_array($setting) ? $setting : Settings::split($setting) as $kind => $entry) {
            [$entry, $parts] = [(is_string($kind) ? "{$kind}=" : '') . Settings::typed($entry), []];
            if (preg_match('/^(?:([\w.-]{1,40})\s*(?:=>?|:)\s*)?([\w.-]{1,40})$/', $entry, $parts) !== 1) {
                $refused[] = [$entry, 'a key of the Context, or a kind of tag and a key, such as tenant=team_id'];
            } elseif ($entry !== 'false') {
                $valid[] = ['kind' => $parts[1] === '' ? $parts[2] : $parts[1], 'key' => $parts[2]];
            }
        }
        [$this->valid, $this->refused] = [$valid, $refused];
    }
}
