<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

use JsonSerializable;

/**
 * Something to ask the extension. Each kind is generated into `Requests`.
 *
 * @template-covariant T What it is answered with.
 */
abstract readonly class Request implements JsonSerializable
{
    abstract public function name(): string;

    abstract public function needs(): Needs;

    /** @return T */
    abstract public function answer(string $text): mixed;

    /** @return array<string, mixed> */
    abstract public function jsonSerialize(): array;

    /** @return array<string, mixed> */
    public static function decode(string $text): array
    {
        /** @var array<string, mixed> */
        return json_decode($text, true, flags: JSON_THROW_ON_ERROR);
    }
}
