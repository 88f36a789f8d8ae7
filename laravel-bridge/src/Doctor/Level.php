<?php

declare(strict_types=1);

namespace QueenMonitor\Doctor;

/** Gravest first. */
enum Level: string
{
    case Error = 'error';
    case Warning = 'warning';
    case Advice = 'advice';
    case Ok = 'ok';
}
