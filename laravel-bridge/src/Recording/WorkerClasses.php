<?php

declare(strict_types=1);

namespace QueenMonitor\Recording;

use DirectoryIterator;

/** A worker can outlive its release folder, and a class that it has not loaded by then is gone. */
final class WorkerClasses
{
    /** The folders whose code runs inside a job or between jobs. */
    private const FOLDERS = ['Text', 'Settings', 'Native', 'Recording', 'Recording/Tags'];

    public static function load(): void
    {
        foreach (self::FOLDERS as $folder) {
            foreach (new DirectoryIterator(dirname(__DIR__) . "/{$folder}") as $file) {
                if ($file->getExtension() === 'php') {
                    // @mago-expect analysis:unused-statement
                    class_exists(strtr("QueenMonitor/{$folder}/{$file->getBasename('.php')}", '/', '\\'));
                }
            }
        }
    }
}
