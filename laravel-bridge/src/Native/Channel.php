<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

/** How a request reaches the extension, which needs the application's settings first and may wait for a server. */
interface Channel
{
    /** @throws Unavailable */
    public function open(): void;

    /**
     * @param array<string, mixed> $request
     * @return array<array-key, string> The kind of answer, and its text.
     */
    public function send(array $request): array;
}
