<?php

declare(strict_types=1);

namespace QueenMonitor\Settings;

/** What an application defines to open the dashboard, its buttons and the metrics. */
final class Access
{
    public const VIEW_GATE = 'viewQueenDashboard';
    public const MANAGE_GATE = 'manageQueenDashboard';
    public const MIN_TOKEN_LENGTH = 32;
}
