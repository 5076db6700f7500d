/** Jars and what holds them. */
package org.example.pantry;
