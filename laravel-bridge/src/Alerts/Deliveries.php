<?php

declare(strict_types=1);

namespace QueenMonitor\Alerts;

use QueenMonitor\Alerts\Routes\Route;
use Throwable;

/** Sends, and keeps the account of one run's sends. */
final class Deliveries
{
    /** @var list<array{title: string, route: string, error: ?string}> */
    private array $account = [];

    public function send(Route $route, Alert $alert): bool
    {
        $error = null;
        try {
            $route->send($alert);
        } catch (Throwable $thrown) {
            $error = $thrown->getMessage() === '' ? $thrown::class : $thrown->getMessage();
        }
        $this->account[] = ['title' => $alert->title, 'route' => $route->name(), 'error' => $error];

        return $error === null;
    }

    /** @return list<array{title: string, route: string, error: ?string}> */
    public function all(): array
    {
        return $this->account;
    }
}
