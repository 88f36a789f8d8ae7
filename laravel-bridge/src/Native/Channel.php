<?php

declare(strict_types=1);

namespace QueenMonitor\Native;

/** How a request reaches the extension, which needs the application's settings first and may wait for a server. */
interface Channel
{
    /** @throws Unavailable if the extension does not fit, or the settings cannot be used */
    public function open(): void;

    /**
     * @param Request<mixed> $request
     * @throws Unavailable
     */
    public function send(Request $request): string;
}
